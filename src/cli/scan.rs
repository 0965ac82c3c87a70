//! `kibitz scan`: the position in a photo.

use std::path::{Path, PathBuf};

use clap::Args;
use shakmaty::Square;
use shakmaty::fen::{Fen, LossyFenError};

use super::arguments::protect;
use super::board_flags::check_corners;
use super::drawing::{BLACK, Label, WHITE, picture_file, save, with_grid};
use super::outcome::{Failure, Outcome};
use super::terminal;
use kibitz_capture::{Address, Picture, read_photo};
use kibitz_ecs::settings::Settings;
use kibitz_game::{Start, StartError};
use kibitz_tracker::tracking::{KnownSet, Scan, ScanError, scan, scan_like};
use kibitz_tracker::vision::Corners;

#[derive(Args)]
pub(super) struct ScanFlags {
    /// A photo of a position
    photo: PathBuf,
    /// A photo of the same set in the starting position, from about the same place
    #[arg(long, value_name = "PHOTO")]
    like: Option<PathBuf>,
    /// Draw the pieces' letters on the photo, with doubtful squares framed, to this .png or .jpg file
    #[arg(long, value_name = "FILE", value_parser = picture_file)]
    out: Option<PathBuf>,
    /// The outer corners of a1 h1 h8 a8 in pixels, as "x,y x,y x,y x,y", in place of a search
    #[arg(long, value_name = "CORNERS", allow_hyphen_values = true)]
    corners: Option<Corners>,
    /// The photo has left and right swapped
    #[arg(long)]
    mirrored: bool,
}

fn read(path: &Path) -> Result<(Address, Picture), Failure> {
    let address = Address::new(path);
    let photo = read_photo(address.path().unwrap_or(path))?;
    Ok((address, photo))
}

pub(super) fn run(flags: &ScanFlags, settings: &Settings) -> Result<Outcome, Failure> {
    let (address, photo) = read(&flags.photo)?;
    let like = flags.like.as_deref().map(read).transpose()?;
    check_corners(flags.corners, Some(&photo))?;
    if let Some(file) = &flags.out {
        protect(&address, "--out", file)?;
        like.iter()
            .try_for_each(|like| protect(&like.0, "--out", file))?;
    }
    let mut options = settings.tracker_options();
    // The setting is for a camera, and a photo may be from anywhere.
    (options.corners, options.mirrored) = (flags.corners, flags.mirrored);
    let scanned = match &like {
        Some((_, start)) => scan_like(&photo, start, &options),
        None => scan(&photo, &options, &KnownSet::default()),
    };
    let scanned = scanned.map_err(|error| match (error, &like) {
        (ScanError::NoStart, Some((start, _))) => Failure::new(format!(
            "{start}: no board in the starting position was found; give --like a photo of one, or \
             leave it out"
        )),
        _ => Failure::no_board(&address),
    })?;
    if let Some(file) = &flags.out {
        save(&with_grid(&photo, &scanned.grid, &labels(&scanned))?, file)?;
    }
    let fen = Fen::try_from_setup(scanned.setup.clone())
        .unwrap_or_else(LossyFenError::ignore)
        .to_string();
    terminal::print(&format!("{fen}\n"))?;
    if scanned.doubtful.any() {
        let names = Vec::from_iter(scanned.doubtful.into_iter().map(|it| it.to_string()));
        terminal::say(&format!("unsure of {}", names.join(" ")));
    }
    if let Err(StartError::Impossible(why)) = fen.parse::<Start>() {
        terminal::say(&format!("this is no position of a game: {why}"));
    }
    if scanned.may_be_turned {
        terminal::say("unsure which side of the board is White's; --corners settles it");
    }
    Ok(Outcome::Done)
}

fn labels(scan: &Scan) -> Vec<Label> {
    let label = |square: Square| {
        let piece = scan.setup.board.piece_at(square);
        let is_black = piece.is_some_and(|piece| piece.color.is_black());
        Label {
            square,
            text: String::from_iter(piece.map(|piece| piece.role.upper_char())),
            colours: if is_black {
                (BLACK, WHITE)
            } else {
                (WHITE, BLACK)
            },
            has_frame: scan.doubtful.contains(square),
        }
    };
    (scan.setup.board.occupied() | scan.doubtful)
        .into_iter()
        .map(label)
        .collect()
}
