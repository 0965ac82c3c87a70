//! Buchholz and Sonneborn-Berger. Unplayed rounds count as in article 16 of FIDE's tie-break
//! regulations of March 2026.

use super::{Encounter, EncounterKind, PlayerStanding};

const DRAW: f64 = 0.5;

/// Sets each player's points and tie-breaks.
pub(super) fn fill_in(players: &mut [PlayerStanding]) {
    // A round counts once a game of it has a result, so that new pairings change no tie-break.
    let is_decided = |it: &Encounter| it.kind == EncounterKind::Game && it.points.is_some();
    let last_decided = |player: &PlayerStanding| {
        let mut rounds = player.encounters.iter();
        rounds.rposition(|it| it.as_ref().is_some_and(is_decided))
    };
    let last = players.iter().filter_map(last_decided).max();
    let rounds = last.map_or(0, |last| last + 1);
    let adjusted = players.iter().map(|it| adjusted(&it.encounters[..rounds]));
    let adjusted = Vec::from_iter(adjusted);
    for player in players {
        player.points = points(&player.encounters);
        let counted = &player.encounters[..rounds];
        // An unplayed round is a game against a dummy with the player's own points, up to a limit.
        let dummy = |limit: f64| points(counted).min(limit);
        for encounter in counted {
            let (kind, opponent, scored) = match encounter {
                Some(it) => (it.kind, it.opponent, it.points),
                None => (EncounterKind::Bye, None, Some(0.0)),
            };
            let Some(scored) = scored else { continue };
            let strength = match (kind, opponent) {
                (EncounterKind::Game, Some(opponent)) => adjusted[opponent],
                (_, Some(opponent)) => dummy(adjusted[opponent]),
                (_, None) => dummy(DRAW * rounds as f64),
            };
            player.buchholz += strength;
            player.sonneborn_berger += strength * scored;
        }
    }
}

fn points(encounters: &[Option<Encounter>]) -> f64 {
    let all = encounters.iter().flatten().filter_map(|it| it.points);
    all.fold(0.0, |sum, points| sum + points)
}

/// A player's points as they count for opponents: the rounds missed after withdrawing are draws.
fn adjusted(encounters: &[Option<Encounter>]) -> f64 {
    let mut has_withdrawn = true;
    let counted = encounters.iter().rev().map(|encounter| {
        let (kind, points) = match encounter {
            Some(it) => (it.kind, it.points.unwrap_or(0.0)),
            None => (EncounterKind::Bye, 0.0),
        };
        has_withdrawn &= kind != EncounterKind::Game && points < 1.0;
        if has_withdrawn && kind == EncounterKind::Bye {
            DRAW
        } else {
            points
        }
    });
    counted.sum()
}
