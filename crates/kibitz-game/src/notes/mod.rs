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
pub use overlay::Overlay;
pub use shapes::{Shape, ShapeColour};
pub use text::{is_setup_note, is_tracker_comment, prose};
pub use tree::MoveTree;
pub use tree::Node;
