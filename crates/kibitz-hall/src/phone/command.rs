//! What a phone that is a remote may ask for.

use bevy::prelude::*;
use serde::Deserialize;
use shakmaty::uci::UciMove;

use super::view::latest_played;
use kibitz_ecs::settings::Profile;
use kibitz_ecs::table::{ChangeSetup, Correction, GameCommand, GameState, SetTags};
use kibitz_game::{Game, GameResult};

const MAX_NAME_CHARS: usize = 100;

/// `game` is the id of the game that the phone showed.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum PhoneCommand {
    Names {
        white: String,
        black: String,
    },
    Result {
        game: String,
        result: Option<GameResult>,
    },
    /// Chooses one of the readings of an unsure move.
    Settle {
        game: String,
        ply: usize,
        moves: Vec<UciMove>,
    },
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum PhoneRefusal {
    #[error("The game has changed meanwhile. Look again.")]
    Outdated,
    #[error("The last move ended this game, so its result stands.")]
    EndedByTheLaws,
    #[error("A name may have at most {MAX_NAME_CHARS} letters.")]
    LongName,
}

impl PhoneCommand {
    /// Sends the messages that the window would send.
    pub fn run(
        self,
        (table, state, profile): (Entity, &GameState, &Profile),
        commands: &mut Commands,
    ) -> Result<(), PhoneRefusal> {
        let shown = |id: &str| {
            let latest = latest_played(state).filter(|latest| latest.1 == id);
            latest.ok_or(PhoneRefusal::Outdated)
        };
        let (game, correction) = match self {
            Self::Names { white, black } => {
                let mut profile = profile.clone();
                (profile.white.name, profile.black.name) = (name(&white)?, name(&black)?);
                // A game that has ended would otherwise go home without them.
                if let Some((number, _, game)) = latest_played(state)
                    && (number == state.number() || !has_names(game))
                {
                    let tags = [("White", &profile.white), ("Black", &profile.black)];
                    commands.write_message(SetTags {
                        table,
                        game: Some(number),
                        tags: Vec::from(tags.map(|(tag, it)| (tag.to_owned(), it.name.clone()))),
                    });
                }
                commands.write_message(ChangeSetup { table, profile });
                return Ok(());
            }
            Self::Result { game, result } => {
                let (number, _, game) = shown(&game)?;
                if game.ending.is_some_and(|end| end.reason.is_automatic()) {
                    return Err(PhoneRefusal::EndedByTheLaws);
                }
                (number, Correction::SetResult(result))
            }
            Self::Settle { game, ply, moves } => {
                let (number, _, game) = shown(&game)?;
                if !is_reading(game, ply, &moves) {
                    return Err(PhoneRefusal::Outdated);
                }
                (number, Correction::Replace { ply, moves })
            }
        };
        commands.write_message(GameCommand {
            table,
            game,
            correction,
        });
        Ok(())
    }
}

fn name(typed: &str) -> Result<String, PhoneRefusal> {
    if typed.chars().count() > MAX_NAME_CHARS {
        return Err(PhoneRefusal::LongName);
    }
    Ok(typed.replace(char::is_control, " ").trim().to_owned())
}

fn has_names(game: &Game) -> bool {
    let names = ["White", "Black"].map(|tag| game.tag(tag));
    names.iter().flatten().any(|name| *name != "?")
}

/// Whether a ply is unsure, and these moves are one of its readings.
fn is_reading(game: &Game, ply: usize, moves: &[UciMove]) -> bool {
    let ply = ply.checked_sub(1).and_then(|index| game.plies.get(index));
    ply.is_some_and(|ply| {
        let doubt = ply.doubt.as_ref();
        doubt.is_some_and(|it| moves == [ply.uci] || it.readings.iter().any(|line| line == moves))
    })
}
