//! Many boards at once: rounds and pairings, and their way to the public and to other machines.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

pub mod broadcast;
pub mod hall;

/// Whether two lists share all their items, so that nothing in them can differ.
fn is_same_list<T>(a: &[std::sync::Arc<T>], b: &[std::sync::Arc<T>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| std::sync::Arc::ptr_eq(a, b))
}
