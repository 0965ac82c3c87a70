//! The flags that describe one board.

use clap::Args;

use super::outcome::Failure;
use kibitz_capture::Picture;
use kibitz_ecs::table::Setup;
use kibitz_game::Start;
use kibitz_tracker::vision::{Corners, MaskMode};

/// How far a corner may lie outside the picture, as a share of the picture's size. A close camera
/// cuts a corner off, but past this whole ranks are missing.
const CORNER_OVERHANG: f64 = 0.25;

/// What a user may say about a board.
#[derive(Args)]
pub(super) struct BoardFlags {
    /// The outer corners of a1 h1 h8 a8 in pixels, as "x,y x,y x,y x,y", in place of a search
    #[arg(long, value_name = "CORNERS", allow_hyphen_values = true)]
    corners: Option<Corners>,
    /// The position that the game starts from
    #[arg(long, value_name = "FEN")]
    fen: Option<Start>,
    /// The picture has left and right swapped; --mirrored=false overrides the settings
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    mirrored: Option<bool>,
    /// Tell the pieces by their learnt look, or by two strong colours
    #[arg(long, value_name = "learnt|colour")]
    masks: Option<MaskMode>,
    /// Who has the white pieces
    #[arg(long, value_name = "NAME")]
    white: Option<String>,
    /// Who has the black pieces
    #[arg(long, value_name = "NAME")]
    black: Option<String>,
    /// The tournament or match
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
}

impl BoardFlags {
    pub fn are_given(&self) -> bool {
        self.corners.is_some()
            || self.fen.is_some()
            || self.mirrored.is_some()
            || self.masks.is_some()
            || self.white.is_some()
            || self.black.is_some()
            || self.event.is_some()
    }

    /// The flags that cannot hold for several boards, and whether each is given.
    pub fn for_one_board(&self) -> [(&'static str, bool); 3] {
        [
            ("--corners", self.corners.is_some()),
            ("--white", self.white.is_some()),
            ("--black", self.black.is_some()),
        ]
    }

    /// Applies these flags to a set-up. `first` is the source's first picture.
    pub fn apply(&self, setup: Setup, first: Option<&Picture>) -> Result<Setup, Failure> {
        check_corners(self.corners, first)?;
        Ok(setup.overruled(|profile| {
            profile.corners = self.corners;
            profile.start = self.fen.clone().unwrap_or(profile.start.clone());
            profile.mirrored = self.mirrored.or(profile.mirrored);
            profile.masks = self.masks.unwrap_or(profile.masks);
            profile.event = self.event.clone().unwrap_or(profile.event.clone());
            for (player, name) in [
                (&mut profile.white, &self.white),
                (&mut profile.black, &self.black),
            ] {
                // The remembered rating is another player's.
                if let Some(name) = name.as_ref().filter(|name| **name != player.name) {
                    (player.name, player.rating) = (name.clone(), None);
                }
            }
        }))
    }
}

pub(super) fn check_corners(
    corners: Option<Corners>,
    first: Option<&Picture>,
) -> Result<(), Failure> {
    if let Some((corners, first)) = corners.zip(first)
        && !are_in_view(corners, first)
    {
        return Err(Failure::usage(format!(
            "--corners: the corners lie far outside the {}×{} picture; give them in its \
                 pixels, or leave them out",
            first.width(),
            first.height()
        )));
    }
    Ok(())
}

fn are_in_view(corners: Corners, picture: &Picture) -> bool {
    let points = corners.points();
    let fits = |places: [f64; 4], size: usize| {
        let shares = places.map(|place| place / size as f64);
        let reach = -CORNER_OVERHANG..=1.0 + CORNER_OVERHANG;
        let middle = shares.iter().sum::<f64>() / 4.0;
        shares.iter().all(|share| reach.contains(share)) && (0.0..=1.0).contains(&middle)
    };
    fits(points.map(|p| p.x), picture.width()) && fits(points.map(|p| p.y), picture.height())
}
