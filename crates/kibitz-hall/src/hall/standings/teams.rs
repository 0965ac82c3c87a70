//! The teams' scores.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use shakmaty::Color;

use super::{EncounterKind, name_key, player_tag, points_of, ranks};
use kibitz_game::Game;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct TeamStanding {
    pub rank: usize,
    pub name: String,
    /// Two for a match that is won and one for a drawn one. `None` if the teams play no matches, as
    /// when they are only the clubs of an individual event's players.
    pub match_points: Option<u32>,
    /// The points of all its players.
    pub board_points: f64,
}

/// One team's games in one round.
#[derive(Default)]
struct TeamRound<'a> {
    opponents: Vec<&'a str>,
    points: f64,
    conceded: f64,
    is_unfinished: bool,
}

/// `rounds` holds each round's games.
pub(super) fn of(rounds: &[&[&Game]]) -> Vec<TeamStanding> {
    let (mut scores, mut are_matches) = (BTreeMap::<&str, (u32, f64)>::new(), true);
    // Pairings may name a player's team in one round only.
    let named = rounds
        .iter()
        .flat_map(|games| sides(games))
        .map(|(game, side)| {
            let [name, team] = ["", "Team"].map(|suffix| player_tag(game, side, suffix));
            (name_key(name), team)
        });
    let known = HashMap::from_iter(named.filter(|it| !it.0.is_empty() && !it.1.is_empty()));
    for (team, round) in rounds.iter().flat_map(|games| by_team(games, &known)) {
        let (match_points, board_points) = scores.entry(team).or_default();
        *board_points += round.points;
        let is_match = |other: &&str| *other != team && *other == round.opponents[0];
        are_matches &= round.opponents.iter().all(is_match);
        if !round.is_unfinished && !round.opponents.is_empty() && round.points > 0.0 {
            *match_points += u32::from(round.points >= round.conceded);
            *match_points += u32::from(round.points > round.conceded);
        }
    }
    let team = |(name, (match_points, board_points)): (&str, _)| TeamStanding {
        rank: 0,
        name: name.to_owned(),
        match_points: are_matches.then_some(match_points),
        board_points,
    };
    let mut teams = Vec::from_iter(scores.into_iter().map(team));
    let by_score = |a: &TeamStanding, b: &TeamStanding| -> Ordering {
        let by_matches = b.match_points.cmp(&a.match_points);
        by_matches.then(b.board_points.total_cmp(&a.board_points))
    };
    teams.sort_by(by_score);
    let ranked = ranks(&teams, by_score).into_iter().zip(teams);
    Vec::from_iter(ranked.map(|(rank, team)| TeamStanding { rank, ..team }))
}

fn sides<'a>(games: &[&'a Game]) -> impl Iterator<Item = (&'a Game, Color)> {
    games
        .iter()
        .flat_map(|it| Color::ALL.map(|side| (*it, side)))
}

/// `known` has each player's team, by the key of the name.
fn by_team<'a>(
    games: &[&'a Game],
    known: &HashMap<String, &'a str>,
) -> HashMap<&'a str, TeamRound<'a>> {
    let mut teams = HashMap::<_, TeamRound>::new();
    for (game, side) in sides(games) {
        let [own, other] = [side, !side].map(|side| match player_tag(game, side, "Team") {
            "" => *known
                .get(&name_key(player_tag(game, side, "")))
                .unwrap_or(&""),
            team => team,
        });
        if own.is_empty() {
            continue;
        }
        let team = teams.entry(own).or_default();
        team.points += points_of(game, side).unwrap_or(0.0);
        team.is_unfinished |= game.ending.is_none();
        if EncounterKind::of(game) != EncounterKind::Bye {
            team.conceded += points_of(game, !side).unwrap_or(0.0);
            team.opponents.extend((!other.is_empty()).then_some(other));
        }
    }
    teams
}
