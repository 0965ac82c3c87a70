//! The flags for playing an opponent on the real board.

use bevy::prelude::*;
use clap::{Args, ValueEnum};
use shakmaty::Color;

use super::engine_flags::EngineFlags;
use super::outcome::Failure;
use kibitz_ecs::settings::{EngineSettings, Settings};
use kibitz_ecs::table::{PlayOnBoard, SeenBy};
use kibitz_engine::Level;
use kibitz_game::TimeControl;
use kibitz_hall::lichess::{GameRequest, Lichess, LichessCommand, OnlineOpponent};

#[derive(Args)]
#[command(next_help_heading = "Opponent")]
pub(super) struct OpponentFlags {
    /// Play on the real board, against an engine or on Lichess
    #[arg(long, ignore_case = true)]
    opponent: Option<OpponentKind>,
    /// Your side [default: white against an engine, and either on Lichess]
    #[arg(long, alias = "color", ignore_case = true, requires = "opponent")]
    colour: Option<SideFlag>,
    /// The strength of the engine or of the Lichess AI, from 1 to 8 [default: 8]
    #[arg(
        long,
        value_name = "1..8",
        requires = "opponent",
        allow_hyphen_values = true
    )]
    level: Option<Level>,
    /// Look for an opponent on Lichess, at --time-control or else 15+10
    #[arg(long, requires = "opponent")]
    seek: bool,
    /// Challenge this player on Lichess, or "ai"
    #[arg(
        long,
        value_name = "NAME",
        requires = "opponent",
        conflicts_with = "seek"
    )]
    challenge: Option<String>,
    /// Make the game on Lichess a rated one
    #[arg(long, requires = "opponent")]
    rated: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum OpponentKind {
    Engine,
    Lichess,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideFlag {
    White,
    Black,
}

/// An opponent whose flags have been checked.
pub(super) enum ChosenOpponent {
    Engine(Color, Level, Box<EngineSettings>),
    /// Without a request, it waits for a game or a challenge.
    Lichess(Option<GameRequest>),
}

impl OpponentFlags {
    pub fn are_given(&self) -> bool {
        self.opponent.is_some()
    }

    /// `settings` are those that `engine` has not yet been applied to.
    pub fn check(
        &self,
        engine: &EngineFlags,
        control: Option<&TimeControl>,
        settings: &Settings,
    ) -> Result<Option<ChosenOpponent>, Failure> {
        let colour = self
            .colour
            .map(|side| Color::from_white(matches!(side, SideFlag::White)));
        let level = self.level.unwrap_or_default();
        let online = match self.challenge.as_deref().map(str::trim) {
            Some(name) if name.eq_ignore_ascii_case("ai") => Some(OnlineOpponent::Ai(level)),
            Some(name) => Some(OnlineOpponent::Friend(name.to_owned())),
            None => self.seek.then_some(OnlineOpponent::Anyone),
        };
        Ok(Some(match self.opponent {
            None => return Ok(None),
            Some(OpponentKind::Engine) if online.is_some() || self.rated => {
                let why =
                    "--seek, --challenge and --rated are for Lichess; give --opponent lichess";
                return Err(Failure::usage(why.to_owned()));
            }
            Some(OpponentKind::Engine) => {
                let mut own = settings.engine.built_in();
                engine.apply(&mut own)?;
                ChosenOpponent::Engine(colour.unwrap_or(Color::White), level, Box::new(own))
            }
            Some(OpponentKind::Lichess) => {
                let request = online.map(|it| GameRequest::new(it, control, colour, self.rated));
                let request = request
                    .transpose()
                    .map_err(|it| Failure::usage(it.to_string()))?;
                Lichess::check_login(&settings.broadcast)
                    .map_err(|it| Failure::new(it.to_string()))?;
                ChosenOpponent::Lichess(request)
            }
        }))
    }
}

impl ChosenOpponent {
    /// Brings it to the world's one table.
    pub fn invite(self, world: &mut World) {
        match self {
            Self::Engine(user, level, engine) => {
                let table = world
                    .query_filtered::<Entity, With<SeenBy>>()
                    .iter(world)
                    .next();
                world.write_message_batch(table.map(|table| {
                    let mut request = PlayOnBoard::new(table, user);
                    (request.level, request.engine) = (Some(level), Some(*engine));
                    request
                }));
            }
            Self::Lichess(request) => {
                world.write_message_batch([
                    LichessCommand::Connect,
                    LichessCommand::Search(request),
                ]);
            }
        }
    }
}
