//! Pairings and results from FIDE's tournament report file, which has a line for each player.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{PairingEntry, ParseError, Tags, cells};

/// Where a line has its fields, counted from 0.
pub(in crate::hall) mod columns {
    use std::ops::Range;

    pub const NUMBER: Range<usize> = 4..8;
    pub const TITLE: Range<usize> = 10..13;
    pub const NAME: Range<usize> = 14..47;
    pub const RATING: Range<usize> = 48..52;
    pub const COUNTRY: Range<usize> = 53..56;
    pub const FIDE_ID: Range<usize> = 57..68;
    /// The point in the player's score, as in `11.5`.
    pub const DECIMAL_POINT: usize = 82;
    pub const FIRST_ROUND: usize = 91;
    pub const ROUND_WIDTH: usize = 10;
    pub const TEAM_NAME: Range<usize> = 4..36;
    /// The same in the team record of TRF26, with where its members begin.
    pub const TEAM_NAME_26: Range<usize> = 8..40;
    pub const MEMBERS_26: usize = 73;
}

struct TrfPlayer {
    /// Each with the suffix that follows `White` or `Black`.
    tags: Tags,
    rounds: Vec<TrfRound>,
}

/// One player's opponent, colour and result. The opponent 0 is nobody.
#[derive(Clone, Copy)]
struct TrfRound {
    opponent: usize,
    colour: char,
    result: char,
}

pub(super) fn is_trf(text: &str) -> bool {
    let is_player = |line: &str| line.starts_with("001 ") && line.len() > columns::NAME.end;
    text.lines().any(is_player)
}

fn field(line: &[char], columns: Range<usize>) -> String {
    let letters = line.iter().take(columns.end).skip(columns.start);
    cells::tidy(&String::from_iter(letters))
}

pub(super) fn entries(text: &str) -> Result<Vec<PairingEntry>, ParseError> {
    let (mut players, mut shared, mut teams) = (BTreeMap::new(), Tags::new(), Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        let letters = Vec::from_iter(line.chars());
        let rest = |from| field(&letters, from..letters.len());
        let team = |name, members| (field(&letters, name), rest(members));
        match &*field(&letters, 0..4) {
            "001" => {
                let (rank, player) = player(line).ok_or(ParseError::TrfLine(number))?;
                if players.insert(rank, player).is_some() {
                    return Err(ParseError::TrfLine(number));
                }
            }
            "012" => shared.push(("Event".to_owned(), rest(4))),
            "022" => shared.push(("Site".to_owned(), rest(4))),
            "013" => teams.push(team(columns::TEAM_NAME, columns::TEAM_NAME.end)),
            "310" => teams.push(team(columns::TEAM_NAME_26, columns::MEMBERS_26)),
            _ => {}
        }
    }
    shared.retain(|tag| !tag.1.is_empty());
    shared.dedup_by(|later, first| later.0 == first.0);
    for (name, members) in teams {
        for rank in members.split(' ').flat_map(str::parse::<usize>) {
            if let Some(player) = players.get_mut(&rank) {
                player.tags.retain(|tag| tag.0 != "Team");
                player.tags.push(("Team".to_owned(), name.clone()));
            }
        }
    }
    let rounds = players.values().map(|it| it.rounds.len()).max();
    let rounds = (0..rounds.unwrap_or(0)).map(|round| of_round(&players, round, &shared));
    let rounds: Vec<_> = rounds.collect::<Result<_, _>>()?;
    Ok(rounds.into_iter().flatten().collect())
}

fn player(line: &str) -> Option<(usize, TrfPlayer)> {
    let mut letters = Vec::from_iter(line.chars());
    // Some programs count bytes, so that a name with accents leaves the columns too far left.
    if letters.get(columns::DECIMAL_POINT) != Some(&'.')
        && line.as_bytes().get(columns::DECIMAL_POINT) == Some(&b'.')
    {
        let missing = line.len() - letters.len();
        let end = columns::NAME.end.checked_sub(missing)?.min(letters.len());
        letters.splice(end..end, std::iter::repeat_n(' ', missing));
    }
    let text = |columns| Some(field(&letters, columns)).filter(|it| !it.is_empty() && it != "0");
    let tags = [
        ("", text(columns::NAME).or(Some("?".to_owned()))),
        ("Elo", cells::rating(&field(&letters, columns::RATING))),
        ("Title", cells::title(&field(&letters, columns::TITLE))),
        ("FideId", text(columns::FIDE_ID)),
        ("Country", text(columns::COUNTRY)),
    ];
    let round = |block: &[char]| {
        let letter = |at| block.get(at).map_or(' ', char::to_ascii_lowercase);
        let (opponent, colour, result) = (field(block, 0..4), letter(5), letter(7));
        let opponent = format!("0{opponent}").parse().ok()?;
        ("wb- ".contains(colour) && "10=wdl+-hfuz* ".contains(result)).then_some(TrfRound {
            opponent,
            colour,
            result,
        })
    };
    let rounds = letters.get(columns::FIRST_ROUND..).unwrap_or_default();
    let rounds = rounds.chunks(columns::ROUND_WIDTH).map(round);
    let tags = tags
        .into_iter()
        .flat_map(|(name, value)| Some((name.to_owned(), value?)));
    let player = TrfPlayer {
        tags: tags.collect(),
        rounds: rounds.collect::<Option<_>>()?,
    };
    Some((field(&letters, columns::NUMBER).parse().ok()?, player))
}

impl TrfRound {
    fn half_points(self) -> Option<u32> {
        match self.result {
            '1' | 'w' | '+' | 'f' | 'u' => Some(2),
            '=' | 'd' | 'h' => Some(1),
            '0' | 'l' | '-' | 'z' => Some(0),
            _ => None,
        }
    }

    /// As a pairing program's table has it.
    fn score(self) -> &'static str {
        match (self.result, self.half_points()) {
            ('+', _) => "+",
            ('-', _) => "-",
            (_, Some(half_points)) => ["0", "½", "1"][half_points as usize],
            (_, None) => "",
        }
    }
}

impl TrfPlayer {
    fn tags_as(&self, side: &str) -> impl Iterator<Item = (String, String)> {
        let tags = self.tags.iter();
        tags.map(move |(suffix, value)| (format!("{side}{suffix}"), value.clone()))
    }

    fn half_points_before(&self, round: usize) -> u32 {
        let earlier = self.rounds.iter().take(round);
        earlier.filter_map(|it| it.half_points()).sum()
    }
}

/// The file has no board numbers, so the pairs come in the order in which FIDE publishes them.
fn of_round(
    players: &BTreeMap<usize, TrfPlayer>,
    round: usize,
    shared: &Tags,
) -> Result<Vec<PairingEntry>, ParseError> {
    let mut entries = Vec::new();
    for (&rank, player) in players {
        let Some(own) = player.rounds.get(round) else {
            continue;
        };
        let mut entry = PairingEntry {
            round: (round + 1).to_string(),
            tags: shared
                .iter()
                .cloned()
                .chain(player.tags_as("White"))
                .collect(),
            ..PairingEntry::default()
        };
        if own.opponent == 0 {
            if own.half_points() > Some(0) {
                entry.tags.push(("Black".to_owned(), "bye".to_owned()));
                entry.result = own.score().to_owned();
                entries.push((None, entry));
            }
            continue;
        }
        let opponent = players.get(&own.opponent).filter(|_| own.opponent != rank);
        let (opponent, theirs) = opponent
            .and_then(|it| Some((it, it.rounds.get(round)?)))
            .filter(|(_, theirs)| theirs.opponent == rank)
            .ok_or(ParseError::TrfOpponent(rank, round + 1))?;
        // A forfeit may have no colours.
        let whiteness = |it: &TrfRound| (it.colour == 'w', it.colour != 'b');
        if (whiteness(own), own.opponent) > (whiteness(theirs), rank) {
            entry.tags.extend(opponent.tags_as("Black"));
            if own.half_points().and(theirs.half_points()).is_some() {
                entry.result = format!("{} - {}", own.score(), theirs.score());
            }
            let [a, b] = [(player, rank), (opponent, own.opponent)]
                .map(|(it, rank)| (it.half_points_before(round), Reverse(rank)));
            let (points, rank) = a.max(b);
            entries.push((Some((points, a.0 + b.0, rank)), entry));
        }
    }
    entries.sort_by_key(|(order, _)| Reverse(*order));
    Ok(entries.into_iter().map(|(_, entry)| entry).collect())
}
