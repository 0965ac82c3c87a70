//! `kibitz manpages`: a manual page for each command, from its help.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::arguments::Arguments;
use super::outcome::{Failure, Outcome};
use kibitz_ecs::table::OutputError;

/// The main page's extra sections, each with its terms.
const SECTIONS: [(&str, &[(&str, &str)]); 2] = [
    (
        "EXIT STATUS",
        &[
            ("0", "Done."),
            ("1", "Failed."),
            ("2", "Bad usage."),
            ("3", "Finished, but a game was lost."),
        ],
    ),
    (
        "FILES",
        &[
            (
                "~/.config/kibitz/",
                "The settings, config.ron, and files that replace built-in ones.",
            ),
            ("~/.local/share/kibitz/games/", "The saved games."),
            (
                "/usr/share/doc/kibitz/",
                "The whole manual, where the package is installed.",
            ),
        ],
    ),
];

#[derive(Args)]
pub(super) struct ManpagesFlags {
    /// Where to write them; it is made if it is missing
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(flags: &ManpagesFlags) -> Result<Outcome, Failure> {
    let mut kibitz = Arguments::command().disable_help_subcommand(true);
    kibitz.build();
    fs::create_dir_all(&flags.folder).map_err(|error| OutputError::new(&flags.folder, &error))?;
    write(&kibitz, true, &flags.folder)?;
    Ok(Outcome::Done)
}

/// Writes a command's page and those of its subcommands.
fn write(command: &Command, is_main: bool, folder: &Path) -> Result<(), OutputError> {
    // Left to the generator, the examples would run together in one paragraph.
    let mut rest = Roff::new();
    rest.control("SH", ["EXAMPLES"]).control("nf", []);
    for example in examples(command) {
        rest.text([roman(example)]);
    }
    rest.control("fi", []);
    for (title, terms) in SECTIONS.iter().filter(|_| is_main) {
        rest.control("SH", [*title]);
        for (term, meaning) in *terms {
            rest.control("TP", [])
                .text([bold(*term)])
                .text([roman(*meaning)]);
        }
    }
    if !is_main {
        rest.control("SH", ["SEE ALSO"])
            .text([bold("kibitz"), roman("(1)")]);
    }
    let man = Man::new(command.clone().after_help(None))
        .source(concat!("Kibitz ", env!("CARGO_PKG_VERSION")));
    let (mut page, file) = (Vec::new(), folder.join(man.get_filename()));
    // Expect also has a program called kibitz. Our pages are recognised by their title line.
    let is_ours = |line: &str| line.starts_with(".TH") && line.contains("\"Kibitz ");
    if file.exists() && !fs::read_to_string(&file).is_ok_and(|old| old.lines().any(is_ours)) {
        return Err(OutputError::foreign(&file));
    }
    man.render(&mut page)
        .and_then(|()| rest.to_writer(&mut page))
        .and_then(|()| fs::write(&file, page))
        .map_err(|error| OutputError::new(&file, &error))?;
    command
        .get_subcommands()
        .try_for_each(|command| write(command, false, folder))
}

/// The lines of the help below "Example:" or "Examples:".
fn examples(command: &Command) -> Vec<String> {
    let help = command.get_after_help().map(ToString::to_string);
    let lines = help.iter().flat_map(|help| help.lines()).skip(1);
    lines.map(|line| line.trim().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words that a shell would give Kibitz.
    fn words(example: &str) -> Vec<&str> {
        let call = example
            .rsplit("| ")
            .next()
            .unwrap()
            .split(" >")
            .next()
            .unwrap();
        let parts = call.split('"').enumerate();
        let words = parts.flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        words.collect()
    }

    fn check(command: &Command, path: &[&str]) {
        let mut has_its_own = false;
        for example in examples(command) {
            let matches = Arguments::command().try_get_matches_from(words(&example));
            let matches = matches.unwrap_or_else(|error| panic!("{example}: {error}"));
            let chosen = std::iter::successors(matches.subcommand(), |(_, m)| m.subcommand());
            has_its_own |= chosen.map(|(name, _)| name).eq(path.iter().copied());
        }
        assert!(has_its_own, "the help of {path:?} has no example of it");
        for inner in command.get_subcommands() {
            check(inner, &[path, &[inner.get_name()]].concat());
        }
    }

    #[test]
    fn each_help_has_an_example_and_each_example_is_understood() {
        check(&Arguments::command(), &[]);
    }
}
