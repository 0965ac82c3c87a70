//! The outside libraries and programs that Kibitz calls.

use std::env;
use std::path::{Path, PathBuf};

use ffmpeg_next::codec::{Id, decoder};

use super::finding::Finding;
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::DEFAULT_BROWSER;

pub(super) fn examine(settings: &Settings) -> Vec<Finding> {
    let printer = ExternalProgram {
        task: "printing scoresheets",
        usual: ("lp", "cups-client"),
        setting: ("print_command", &settings.print_command),
    };
    let browser = ExternalProgram {
        task: "opening links",
        usual: (DEFAULT_BROWSER, "xdg-utils"),
        setting: ("browser_command", &settings.browser_command),
    };
    vec![decoders(), printer.examine(), browser.examine()]
}

/// Kibitz runs no `ffmpeg`, but uses its libraries. Some systems build those without H.264.
fn decoders() -> Finding {
    let codecs = [
        ("H.264", Id::H264),
        ("H.265", Id::HEVC),
        ("MJPEG", Id::MJPEG),
    ];
    let lacking = codecs.iter().filter(|(_, id)| decoder::find(*id).is_none());
    match Vec::from_iter(lacking.map(|(name, _)| *name))
        .join(" or ")
        .as_str()
    {
        "" => Finding::ok("videos and streams: FFmpeg's libraries, with H.264, H.265 and MJPEG"),
        names => Finding::missing(format!(
            "videos and streams: FFmpeg's libraries cannot read {names}; install a full build of \
             them, such as Debian's package ffmpeg has"
        )),
    }
}

/// A program that a key starts.
struct ExternalProgram<'a> {
    task: &'a str,
    /// Its usual name, and the Debian package of that.
    usual: (&'a str, &'a str),
    /// The setting that names another, and its value.
    setting: (&'a str, &'a [String]),
}

impl ExternalProgram<'_> {
    fn examine(&self) -> Finding {
        let Self {
            task,
            usual: (usual, package),
            setting: (setting, command),
        } = *self;
        let program = command.first().map_or(usual, |name| name);
        let lack = format!("{task}: there is no `{program}`");
        match find(program) {
            Some(file) => Finding::ok(format!("{task}: {}", file.display())),
            None if command.is_empty() => {
                Finding::missing(format!("{lack}; install the package {package}"))
            }
            None => Finding::fault(format!("{lack}; install it, or change `{setting}`")),
        }
    }
}

/// The file that starting a program by this name would run.
fn find(program: &str) -> Option<PathBuf> {
    if Path::new(program).components().count() > 1 {
        return Some(PathBuf::from(program)).filter(|file| file.is_file());
    }
    let path = env::var_os("PATH").unwrap_or("/bin:/usr/bin".into());
    let names = [
        program.to_owned(),
        program.to_owned() + env::consts::EXE_SUFFIX,
    ];
    let mut files =
        env::split_paths(&path).flat_map(|folder| names.each_ref().map(|name| folder.join(name)));
    files.find(|file| file.is_file())
}
