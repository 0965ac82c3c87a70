//! Many boards at once: rounds and pairings, their way to the public and to other machines, and
//! phones as their cameras. Playing on Lichess is here too, since it shares the broadcast's client.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

pub mod broadcast;
pub mod hall;
mod http;
pub mod lichess;
pub mod phone;
mod secret;
mod tls;

/// A runtime for one thread's sockets.
fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_all().build()
}

/// Whether two lists share all their items, so that nothing in them can differ.
fn is_same_list<T>(a: &[std::sync::Arc<T>], b: &[std::sync::Arc<T>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| std::sync::Arc::ptr_eq(a, b))
}
