//! `kibitz completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::arguments::Arguments;
use super::outcome::{Failure, Outcome};
use super::terminal;

#[derive(Args)]
pub(super) struct CompletionsFlags {
    /// The shell that is to read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(flags: &CompletionsFlags) -> Result<Outcome, Failure> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        flags.shell,
        &mut Arguments::command(),
        "kibitz",
        &mut script,
    );
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(Outcome::Done)
}
