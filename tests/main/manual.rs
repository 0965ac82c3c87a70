//! The manual leads nowhere and names nothing that is not there.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path())
}

fn is_page(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending == "md")
}

struct Page {
    file: PathBuf,
    /// All but the fenced blocks.
    prose: String,
    /// The lines of the fenced blocks.
    #[cfg_attr(not(all(feature = "display", feature = "train")), expect(dead_code))]
    blocks: String,
}

impl Page {
    fn read(file: impl AsRef<Path>) -> Self {
        let file = Path::new(ROOT).join(file);
        let text = fs::read_to_string(&file).unwrap();
        let parts = || text.split("```");
        Self {
            file,
            prose: parts().step_by(2).collect(),
            blocks: parts().skip(1).step_by(2).collect(),
        }
    }

    fn all() -> impl Iterator<Item = Self> {
        let pages = files_in("docs").filter(|file| is_page(file));
        pages.chain(["README.md".into()]).map(Self::read)
    }

    /// The file and the anchor of each link or picture that stays in the repository.
    fn links(&self) -> impl Iterator<Item = (PathBuf, &str)> {
        let starts = ["](", "src=\""].map(|start| self.prose.split(start).skip(1));
        let targets = starts
            .into_iter()
            .flatten()
            .filter_map(|t| t.split([')', '"']).next());
        targets.filter(|to| !to.contains("://")).map(|target| {
            match target.split_once('#').unwrap_or((target, "")) {
                ("", anchor) => (self.file.clone(), anchor),
                (file, anchor) => (self.file.with_file_name(file), anchor),
            }
        })
    }

    fn links_to(&self, file: &Path) -> bool {
        let file = file.canonicalize().unwrap();
        self.links()
            .any(|(to, _)| to.canonicalize().is_ok_and(|to| to == file))
    }

    /// Anchors are made from headings as GitHub makes them.
    fn has_anchor(&self, anchor: &str) -> bool {
        let mut headings = self.prose.lines().filter(|line| line.starts_with('#'));
        headings.any(|heading| {
            let mut words = heading.trim_start_matches(['#', ' ']).to_lowercase();
            words.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
            words.replace(' ', "-") == anchor
        })
    }

    fn fault(&self, what: impl std::fmt::Display) -> String {
        format!("{}: {what}", self.file.file_name().unwrap().display())
    }
}

#[test]
fn every_link_and_anchor_resolves() {
    let (mut faults, mut anchors) = (Vec::new(), 0);
    for page in Page::all() {
        for (file, anchor) in page.links() {
            anchors += usize::from(!anchor.is_empty());
            if !file.exists() || !(anchor.is_empty() || Page::read(&file).has_anchor(anchor)) {
                faults.push(page.fault(format!("{}#{anchor}", file.display())));
            }
        }
    }
    assert!(anchors > 0 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_page_picture_and_sample_is_linked() {
    let (readme, formats) = (Page::read("README.md"), Page::read("docs/formats.md"));
    let all: Vec<Page> = Page::all().collect();
    let pages = files_in("docs").filter(|file| is_page(file) && !readme.links_to(file));
    let pictures = files_in("docs/images").filter(|file| !all.iter().any(|p| p.links_to(file)));
    // The pictures there are what the tests expect to be drawn, and no format.
    let samples = files_in("tests/samples").filter(|f| !f.ends_with("pictures"));
    let samples = samples.filter(|file| !formats.links_to(file));
    let unlinked: Vec<PathBuf> = pages.chain(pictures).chain(samples).collect();
    assert!(unlinked.is_empty(), "{unlinked:#?}");
}

/// A smaller build lacks some of the commands.
#[cfg(all(feature = "display", feature = "train"))]
mod flags {
    use std::collections::HashMap;

    use super::Page;
    use crate::support::program::Program;
    use kibitz_testing::Home;

    fn flags(text: &str) -> impl Iterator<Item = &str> {
        let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
        words.filter(|word| word.starts_with("--") && word.len() > 2)
    }

    /// The help of a command, followed by that of each command within it.
    fn help(home: &Home, command: &[&str]) -> Vec<(String, String)> {
        let text = home.kibitz(&[command, &["--help"]].concat()).quietly();
        let list = text.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names = list.map_while(|line| line.split_whitespace().next());
        let within = names
            .filter(|name| *name != "help")
            .flat_map(|name| help(home, &[command, &[name]].concat()));
        let own = (command.first().unwrap_or(&"").to_string(), text.clone());
        [own].into_iter().chain(within).collect()
    }

    #[test]
    fn every_command_and_flag_that_a_page_names_exists() {
        let mut helps = HashMap::<String, String>::new();
        for (command, text) in help(&Home::new(), &[]) {
            *helps.entry(command).or_default() += &text;
        }
        let any: String = helps.values().map(String::as_str).collect();
        let (mut faults, mut named) = (Vec::new(), 0);
        for page in Page::all() {
            let blocks = page.blocks.replace("\\\n", "");
            let spans = page.prose.split('`').skip(1).step_by(2);
            for code in spans.chain(blocks.lines()) {
                let start = code.split(" #").next().unwrap();
                let call = start
                    .rsplit(['|', '…'])
                    .map(str::trim)
                    .find_map(|part| part.strip_prefix("kibitz "));
                let (words, help) = match call {
                    Some(words) if words.starts_with(|c: char| c.is_lowercase()) => {
                        (words, helps.get(words.split(' ').next().unwrap()))
                    }
                    Some(words) => (words, Some(&any)),
                    None if code.starts_with("--") => (code, Some(&any)),
                    None => continue,
                };
                named += flags(words).count();
                let knows = |help| flags(words).all(|flag| flags(help).any(|has| has == flag));
                if !help.map(String::as_str).is_some_and(knows) {
                    faults.push(page.fault(code));
                }
            }
        }
        assert!(named > 0 && faults.is_empty(), "{faults:#?}");
    }
}
