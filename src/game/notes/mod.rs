//! What people add to a game: variations, comments, marks and drawn arrows.

mod annotation;
mod overlay;
mod shapes;
mod study;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub use annotation::{Annotation, AnnotationError};
pub(crate) use overlay::Overlay;
pub use shapes::{Shape, ShapeColour};
pub(crate) use text::prose;
pub(crate) use tree::MoveTree;
#[cfg(feature = "display")]
pub(crate) use tree::Node;
