//! What the user can ask of Lichess.

use shakmaty::Color;

use super::LichessError;
use kibitz_engine::Level;
use kibitz_game::TimeControl;

/// Lichess sorts clocks by the time of a game of so many moves.
const TYPICAL_MOVES: u32 = 40;
/// In minutes, by that measure: a seek must be rapid or slower, and a challenge blitz or slower.
const MIN_SEEK: u32 = 8;
const MIN_CHALLENGE: u32 = 3;
const MAX_MINUTES: u32 = 180;
const MAX_INCREMENT: u32 = 60;
const NAME_LENGTHS: std::ops::RangeInclusive<usize> = 2..=30;

/// Whom to play.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum OnlineOpponent {
    Anyone,
    Friend(String),
    Ai(Level),
}

/// A game that Lichess allows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameRequest {
    opponent: OnlineOpponent,
    minutes: u32,
    increment: u32,
    colour: Option<Color>,
    is_rated: bool,
}

impl GameRequest {
    /// Without a time control it is 15+10.
    pub fn new(
        opponent: OnlineOpponent,
        control: Option<&TimeControl>,
        colour: Option<Color>,
        is_rated: bool,
    ) -> Result<Self, LichessError> {
        let typed = control.map_or("900+10".to_owned(), TimeControl::to_string);
        let (seconds, increment) = typed.split_once('+').unwrap_or((&typed, "0"));
        let clock = seconds
            .parse::<u32>()
            .ok()
            .zip(increment.parse::<u32>().ok());
        let is_known = |it: &(u32, u32)| {
            it.0.is_multiple_of(60) && it.0 <= MAX_MINUTES * 60 && it.1 <= MAX_INCREMENT
        };
        let (seconds, increment) = clock.filter(is_known).ok_or(LichessError::BadClock)?;
        let is_name = |name: &str| {
            let is_allowed = |c: u8| c.is_ascii_alphanumeric() || b"_-".contains(&c);
            NAME_LENGTHS.contains(&name.len()) && name.bytes().all(is_allowed)
        };
        let least = match &opponent {
            OnlineOpponent::Friend(name) if !is_name(name) => return Err(LichessError::BadName),
            OnlineOpponent::Anyone => MIN_SEEK,
            _ => MIN_CHALLENGE,
        };
        if seconds + TYPICAL_MOVES * increment < least * 60 {
            return Err(LichessError::TooFast(least));
        }
        Ok(Self {
            opponent,
            minutes: seconds / 60,
            increment,
            colour,
            is_rated,
        })
    }

    /// Whether it lives only while its connection is open.
    pub(super) fn is_streamed(&self) -> bool {
        !matches!(self.opponent, OnlineOpponent::Ai(_))
    }

    pub(super) fn path(&self) -> String {
        match &self.opponent {
            OnlineOpponent::Anyone => "board/seek".to_owned(),
            OnlineOpponent::Friend(name) => format!("challenge/{name}"),
            OnlineOpponent::Ai(_) => "challenge/ai".to_owned(),
        }
    }

    pub(super) fn fields(&self) -> Vec<(&'static str, String)> {
        let (rated, increment) = (
            ("rated", self.is_rated.to_string()),
            self.increment.to_string(),
        );
        let limit = ("clock.limit", (self.minutes * 60).to_string());
        let mut fields = match &self.opponent {
            OnlineOpponent::Anyone => vec![
                rated,
                ("time", self.minutes.to_string()),
                ("increment", increment),
            ],
            OnlineOpponent::Friend(_) => {
                let stream = ("keepAliveStream", true.to_string());
                vec![rated, limit, ("clock.increment", increment), stream]
            }
            OnlineOpponent::Ai(level) => vec![
                ("level", level.to_string()),
                limit,
                ("clock.increment", increment),
            ],
        };
        fields.extend(self.colour.map(|side| ("color", side.to_string())));
        fields
    }

    /// What is going on while it waits.
    pub fn describe(&self) -> String {
        let clock = format!("{}+{}", self.minutes, self.increment);
        match &self.opponent {
            OnlineOpponent::Anyone => format!("Looking for an opponent, at {clock}."),
            OnlineOpponent::Friend(name) => format!("Waiting for {name} to accept {clock}."),
            OnlineOpponent::Ai(level) => {
                format!("Starting a game with the Lichess AI, level {level}.")
            }
        }
    }
}

/// What the user says in a game, or to a challenge.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    Abort,
    Resign,
    /// Offers or accepts, or with `false` declines.
    Draw(bool),
    Takeback(bool),
    /// Wins against an opponent who has left.
    ClaimVictory,
    /// Accepts the challenge with this id, or with `false` declines it.
    Challenge(String, bool),
}

impl Answer {
    /// `None` if it needs a game, and there is none.
    pub(super) fn path(&self, game: Option<&str>) -> Option<String> {
        let word = |is_yes: &bool| if *is_yes { "yes" } else { "no" };
        let action = match self {
            Self::Challenge(id, true) => return Some(format!("challenge/{id}/accept")),
            Self::Challenge(id, false) => return Some(format!("challenge/{id}/decline")),
            Self::Abort => "abort".to_owned(),
            Self::Resign => "resign".to_owned(),
            Self::Draw(is_yes) => format!("draw/{}", word(is_yes)),
            Self::Takeback(is_yes) => format!("takeback/{}", word(is_yes)),
            Self::ClaimVictory => "claim-victory".to_owned(),
        };
        Some(format!("board/game/{}/{action}", game?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_clocks_and_names_that_lichess_takes_are_sent() {
        let request = |opponent: &OnlineOpponent, clock: &str| {
            let control = TimeControl::from_typed(clock).unwrap();
            GameRequest::new(opponent.clone(), Some(&control), None, false)
        };
        let friend = OnlineOpponent::Friend("a_friend".to_owned());
        assert!(request(&friend, "3").is_ok() && request(&OnlineOpponent::Anyone, "5+5").is_ok());
        assert!(matches!(
            request(&OnlineOpponent::Anyone, "5+3"),
            Err(LichessError::TooFast(8))
        ));
        assert!(matches!(
            request(&friend, "2+1"),
            Err(LichessError::TooFast(3))
        ));
        assert!(matches!(
            request(&friend, "40/120:30"),
            Err(LichessError::BadClock)
        ));
        let path = OnlineOpponent::Friend("../account".to_owned());
        assert!(matches!(request(&path, "10"), Err(LichessError::BadName)));
    }
}
