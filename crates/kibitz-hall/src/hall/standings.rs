//! The standings and the crosstable, worked out from the games' tags and results alone.

mod teams;
mod tie_breaks;

use std::cmp::Ordering;
use std::collections::HashMap;

use serde::Serialize;
use shakmaty::Color;

pub use self::teams::TeamStanding;
use super::pairings::name_key;
use kibitz_game::{Game, Reason};

/// An event's results so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Standings {
    /// The rounds' names, in order.
    pub rounds: Vec<String>,
    /// The leader first.
    pub players: Vec<PlayerStanding>,
    /// The leader first. Empty unless the pairings name teams.
    pub teams: Vec<TeamStanding>,
}

/// One row of the crosstable. Text that is not known is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct PlayerStanding {
    /// Players who are level on points and on both tie-breaks share it.
    pub rank: usize,
    pub name: String,
    pub rating: String,
    pub title: String,
    pub team: String,
    pub country: String,
    pub fide_id: String,
    pub points: f64,
    pub buchholz: f64,
    pub sonneborn_berger: f64,
    /// One for each round, or `None` if the player was not paired in it.
    pub encounters: Vec<Option<Encounter>>,
}

/// A player's side of one pairing.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Encounter {
    /// The `GameId` tag.
    pub id: String,
    pub kind: EncounterKind,
    pub is_white: bool,
    /// An index into [`Standings::players`], if the opponent has a name.
    pub opponent: Option<usize>,
    /// `None` until there is a result.
    pub points: Option<f64>,
    /// Its cell in the crosstable, such as `4w1` for a win with White against the fourth row.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EncounterKind {
    Game,
    Forfeit,
    Bye,
}

impl EncounterKind {
    pub fn of(game: &Game) -> Self {
        if game.tag("Termination") == Some("bye") {
            Self::Bye
        } else if game.ending.is_some_and(|end| end.reason == Reason::Forfeit) {
            Self::Forfeit
        } else {
            Self::Game
        }
    }
}

/// The round in a game's `Round` tag, which is `3.2` on board 2 of round 3.
pub fn round_of(game: &Game) -> &str {
    let tag = game.tag("Round").unwrap_or_default();
    tag.rsplit_once('.').map_or(tag, |(round, _)| round)
}

/// Points as players write them: `2½`.
pub fn points_text(points: f64) -> String {
    let fraction = ["", "¼", "½", "¾"][(points.fract() * 4.0) as usize];
    if points < 1.0 && !fraction.is_empty() {
        fraction.to_owned()
    } else {
        format!("{}{fraction}", points.trunc())
    }
}

fn points_of(game: &Game, side: Color) -> Option<f64> {
    Some(f64::from(game.ending?.result.half_points(side)) / 2.0)
}

/// A tag about one player, such as `Elo`. A broadcast calls a nameless player `White` or `Black`.
fn player_tag<'a>(game: &'a Game, side: Color, suffix: &str) -> &'a str {
    let side = side.fold_wb("White", "Black");
    let value = game.tag(&format!("{side}{suffix}"));
    value.filter(|it| *it != side && *it != "?").unwrap_or("")
}

/// The rank of each item of a sorted list. Equal items share the best.
fn ranks<T>(sorted: &[T], compare: impl Fn(&T, &T) -> Ordering) -> Vec<usize> {
    let rank = |item| sorted.partition_point(|other| compare(other, item).is_lt()) + 1;
    sorted.iter().map(rank).collect()
}

impl Standings {
    /// The standings after these games and byes of one event, in any order.
    pub fn of<'a>(games: impl IntoIterator<Item = &'a Game>) -> Self {
        let mut games = Vec::from_iter(games);
        // Of two copies of a pairing, the one with a result comes last and counts.
        games.sort_by(|a, b| {
            let by_round = natord::compare(round_of(a), round_of(b));
            by_round.then(a.ending.is_some().cmp(&b.ending.is_some()))
        });
        let rounds = Vec::from_iter(games.chunk_by(|a, b| round_of(a) == round_of(b)));
        let mut standings = Self {
            rounds: Vec::from_iter(rounds.iter().map(|games| round_of(games[0]).to_owned())),
            players: Vec::new(),
            teams: teams::of(&rounds),
        };
        let mut by_name = HashMap::new();
        for (round, games) in rounds.iter().enumerate() {
            for game in *games {
                standings.add(game, round, &mut by_name);
            }
        }
        tie_breaks::fill_in(&mut standings.players);
        standings.sort();
        standings
    }

    /// Whether any game has been decided. Byes alone make no standings.
    pub fn has_results(&self) -> bool {
        let mut all = self.players.iter().flat_map(|it| &it.encounters).flatten();
        all.any(|it| it.kind != EncounterKind::Bye && it.points.is_some())
    }

    fn add(&mut self, game: &Game, round: usize, by_name: &mut HashMap<String, Vec<usize>>) {
        let kind = EncounterKind::of(game);
        let white = self.player(game, Color::White, by_name);
        let has_black = kind != EncounterKind::Bye;
        let black = has_black.then(|| self.player(game, Color::Black, by_name));
        let black = black.flatten();
        for (side, own, opponent) in [(Color::White, white, black), (Color::Black, black, white)] {
            let Some(own) = own else { continue };
            self.players[own].encounters[round] = Some(Encounter {
                id: game.tag("GameId").unwrap_or_default().to_owned(),
                kind,
                is_white: side.is_white(),
                opponent,
                points: points_of(game, side),
                text: String::new(),
            });
        }
    }

    /// The index of a game's player, who is added if new. FIDE ids tell namesakes apart.
    fn player(
        &mut self,
        game: &Game,
        side: Color,
        by_name: &mut HashMap<String, Vec<usize>>,
    ) -> Option<usize> {
        let tag = |suffix| player_tag(game, side, suffix);
        let key = Some(name_key(tag(""))).filter(|key| !key.is_empty())?;
        let (namesakes, id) = (by_name.entry(key).or_default(), tag("FideId"));
        let known = namesakes.iter().copied().find(|index| {
            let other = &self.players[*index].fide_id;
            id.is_empty() || other.is_empty() || other == id
        });
        let index = known.unwrap_or_else(|| {
            namesakes.push(self.players.len());
            self.players.push(PlayerStanding {
                name: tag("").to_owned(),
                encounters: vec![None; self.rounds.len()],
                ..PlayerStanding::default()
            });
            self.players.len() - 1
        });
        let player = &mut self.players[index];
        for (field, suffix) in [
            (&mut player.rating, "Elo"),
            (&mut player.title, "Title"),
            (&mut player.team, "Team"),
            (&mut player.country, "Country"),
            (&mut player.fide_id, "FideId"),
        ] {
            if !tag(suffix).is_empty() {
                tag(suffix).clone_into(field);
            }
        }
        Some(index)
    }

    fn sort(&mut self) {
        let by_score = |(_, a): &(usize, PlayerStanding), (_, b): &(usize, PlayerStanding)| {
            let score = |it: &PlayerStanding| [it.points, it.buchholz, it.sonneborn_berger];
            score(b).partial_cmp(&score(a)).unwrap_or(Ordering::Equal)
        };
        let mut rows = Vec::from_iter(self.players.drain(..).enumerate());
        rows.sort_by(|a, b| by_score(a, b).then_with(|| a.1.name.cmp(&b.1.name)));
        let mut row_of = vec![0; rows.len()];
        for (row, (index, _)) in rows.iter().enumerate() {
            row_of[*index] = row;
        }
        for (rank, (_, mut player)) in ranks(&rows, by_score).into_iter().zip(rows) {
            for encounter in player.encounters.iter_mut().flatten() {
                encounter.opponent = encounter.opponent.map(|index| row_of[index]);
                encounter.text = encounter.describe();
            }
            self.players.push(PlayerStanding { rank, ..player });
        }
    }
}

impl Encounter {
    fn describe(&self) -> String {
        let result = match (self.kind, self.points) {
            (_, None) => String::new(),
            (EncounterKind::Forfeit, Some(0.0)) => "-".to_owned(),
            (EncounterKind::Forfeit, _) => "+".to_owned(),
            (_, Some(points)) => points_text(points),
        };
        let colour = if self.is_white { 'w' } else { 'b' };
        match (self.kind, self.opponent) {
            (EncounterKind::Bye, _) => format!("bye {result}"),
            (_, Some(row)) => format!("{}{colour}{result}", row + 1),
            (_, None) => format!("?{colour}{result}"),
        }
    }
}
