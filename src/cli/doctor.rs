//! `kibitz doctor`: what this computer has, what it lacks, and how to get that.

mod cameras;
mod devices;
mod engines;
mod files;
mod finding;
#[cfg(feature = "display")]
mod graphics;
mod programs;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, value_parser};
use finding::{CheckStatus, Finding};

use super::outcome::{Failure, Outcome};
use super::terminal;
use kibitz_capture::Address;
use kibitz_ecs::settings::HallFile;

#[derive(Args)]
pub(super) struct DoctorFlags {
    /// The cameras and streams to open together [default: every camera that is plugged in]
    #[arg(value_name = "SOURCE")]
    sources: Vec<OsString>,
    /// Open the sources of this hall file too
    #[arg(long, value_name = "FILE")]
    hall: Option<PathBuf>,
    /// Count frames for so many whole seconds
    #[arg(long, value_name = "S", default_value_t = 3, value_parser = value_parser!(u64).range(1..=600))]
    seconds: u64,
}

impl DoctorFlags {
    /// The addresses without duplicates, since a camera cannot be opened twice.
    fn addresses(&self) -> Result<Vec<Address>, Failure> {
        let load = |file: &PathBuf| HallFile::load(file, 1);
        let hall = self.hall.as_ref().map(load).transpose()?;
        let boards = hall.into_iter().flat_map(|hall| hall.boards);
        let typed = self.sources.iter().map(Address::new);
        let mut addresses = Vec::new();
        for address in typed.chain(boards.filter_map(|board| board.address)) {
            if !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        Ok(addresses)
    }
}

/// Prints each section as soon as it is ready, so that the user can see which check hangs.
pub(super) fn run(flags: &DoctorFlags, config: Option<&Path>) -> Result<Outcome, Failure> {
    let addresses = flags.addresses()?;
    let (settings, settings_file) = files::settings(config);
    let span = Duration::from_secs(flags.seconds);
    let parts: [(&str, &dyn Fn() -> Vec<Finding>); _] = [
        ("Settings", &|| vec![settings_file.clone()]),
        ("Folders", &|| files::examine(&settings)),
        ("Permissions", &devices::examine),
        ("Cameras", &|| {
            cameras::examine(&addresses, settings.camera, span)
        }),
        #[cfg(feature = "display")]
        ("Drawing", &graphics::examine),
        ("Engines", &|| engines::examine(&settings.engine)),
        ("Programs", &|| programs::examine(&settings)),
    ];
    let build = if cfg!(feature = "display") {
        ""
    } else {
        ", built without a window: it needs no screen and no GPU"
    };
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    let version = env!("CARGO_PKG_VERSION");
    terminal::print(&format!(
        "Kibitz {version} for {system} on {processor}{build}\n"
    ))?;

    let mut outcome = Outcome::Done;
    for (title, examine) in parts {
        if !terminal::offer(&format!("\n{title}\n"))? {
            break;
        }
        for finding in examine() {
            terminal::print(&finding.to_string())?;
            if finding.mark == CheckStatus::Fault {
                outcome = Outcome::Failed;
            }
        }
    }
    Ok(outcome)
}
