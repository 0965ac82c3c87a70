//! The `kibitz` program.

fn main() -> std::process::ExitCode {
    kibitz::cli::run()
}
