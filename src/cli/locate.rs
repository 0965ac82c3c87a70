//! `kibitz locate`: where the board is in a photo.

use std::path::PathBuf;

use clap::Args;
use shakmaty::Square;

use super::arguments::protect;
use super::board_flags::BoardFlags;
use super::drawing::{Label, MARK_COLOUR, WHITE, picture_file, save, with_grid};
use super::outcome::{Failure, Outcome};
use super::terminal;
use kibitz_capture::{Address, read_photo};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::Setup;
use kibitz_tracker::tracking::locate;
use kibitz_tracker::vision::warp_board;

#[derive(Args)]
pub(super) struct LocateFlags {
    /// A photo of a board
    image: PathBuf,
    #[command(flatten)]
    board: BoardFlags,
    /// Draw the grid on the photo, with a1 marked, to this .png or .jpg file
    #[arg(long, value_name = "FILE", value_parser = picture_file)]
    out: Option<PathBuf>,
    /// Write the board as an 800×800 square, White at the bottom, to this .png or .jpg file
    #[arg(long, value_name = "FILE", value_parser = picture_file)]
    warped: Option<PathBuf>,
}

pub(super) fn run(flags: &LocateFlags, settings: &Settings) -> Result<Outcome, Failure> {
    let address = Address::new(&flags.image);
    let photo = read_photo(address.path().unwrap_or(&flags.image))?;
    let setup = flags.board.apply(Setup::default(), Some(&photo))?;
    let options = setup.tracker_options(settings);
    let found = locate(&photo, &options).and_then(|grid| Some((grid, grid.corners().ok()?)));
    let (grid, corners) = found.ok_or_else(|| Failure::no_board(&address))?;
    if let Some(file) = &flags.out {
        protect(&address, "--out", file)?;
        let a1 = Label {
            square: Square::A1,
            text: Square::A1.to_string(),
            colours: (MARK_COLOUR, WHITE),
            has_frame: true,
        };
        save(&with_grid(&photo, &grid, &[a1])?, file)?;
    }
    if let Some(file) = &flags.warped {
        protect(&address, "--warped", file)?;
        save(&warp_board(&photo, &grid), file)?;
    }
    terminal::print(&format!("{corners}\n"))?;
    Ok(Outcome::Done)
}
