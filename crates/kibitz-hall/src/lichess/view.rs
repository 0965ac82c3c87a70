//! What a session knows, for the plugin and the window.

use shakmaty::Color;

use super::{Answer, OnlineGame};

/// How the connection is doing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Connecting,
    Online,
    /// It is being tried again, for this reason.
    Interrupted(String),
    /// Lichess does not take the token.
    Refused,
}

/// One of the user's games that has not ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunningGame {
    pub id: String,
    pub opponent: String,
    pub(super) user: Option<Color>,
    pub(super) is_real_time: bool,
    /// Whether Lichess lets it be played on a board.
    pub is_playable: bool,
}

/// Something that the user can say yes or no to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Offer {
    /// A sentence.
    pub words: String,
    pub yes: Answer,
    pub no: Option<Answer>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct SessionView {
    pub link: Link,
    /// The user's name.
    pub account: Option<String>,
    pub running: Vec<RunningGame>,
    /// The game on the board, also once it has ended.
    pub game: Option<OnlineGame>,
    /// What the seek or the challenge that is open is doing.
    pub search: Option<String>,
    pub(super) challenges: Vec<Offer>,
    pub(super) can_claim: bool,
}

impl SessionView {
    pub fn game_in_play(&self) -> Option<&OnlineGame> {
        self.game.as_ref().filter(|game| game.end.is_none())
    }

    /// Whether fair play forbids advice.
    pub(super) fn is_playing(&self) -> bool {
        self.game_in_play().is_some() || self.running.iter().any(|game| game.is_real_time)
    }

    /// The offers that wait for an answer, the most urgent first. In a game, challenges wait.
    pub fn offers(&self) -> Vec<Offer> {
        let Some(game) = self.game_in_play() else {
            return self.challenges.clone();
        };
        let other = !game.user;
        let all = [
            (
                self.can_claim,
                "has left, and you can claim the win",
                Answer::ClaimVictory,
                None,
            ),
            (
                game.offers_draw[other],
                "offers a draw",
                Answer::Draw(true),
                Some(Answer::Draw(false)),
            ),
            (
                game.asks_takeback[other],
                "asks for a takeback",
                Answer::Takeback(true),
                Some(Answer::Takeback(false)),
            ),
        ];
        let open = all.into_iter().filter(|it| it.0);
        open.map(|(_, words, yes, no)| Offer {
            words: format!("{} {words}.", game.opponent),
            yes,
            no,
        })
        .collect()
    }
}
