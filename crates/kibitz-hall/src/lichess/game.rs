//! A game as Lichess has it.

use std::time::{Duration, Instant};

use shakmaty::{ByColor, Color, Position};

use super::wire::{GameFull, GameState, OpponentGone};
use kibitz_ecs::table::{ClockState, GameClock, MatchLine};
use kibitz_game::{Ending, GameResult, NO_ADVICE_TAG, Reason, Start, TimeControl};

/// Lichess starts the clocks, and no longer allows an abort, once both sides have moved.
const FIRST_PLIES: usize = 2;

#[derive(Debug, Clone, PartialEq)]
pub struct OnlineGame {
    pub id: String,
    pub user: Color,
    pub opponent: String,
    pub line: MatchLine,
    pub(super) tags: Vec<(String, String)>,
    control: Option<TimeControl>,
    /// Each side's seconds, and when it had them.
    times: (ByColor<f64>, Instant),
    /// How it has ended. An aborted game has no result.
    pub end: Option<Option<Ending>>,
    pub offers_draw: ByColor<bool>,
    pub asks_takeback: ByColor<bool>,
    /// From when the game can be claimed, while the opponent is away.
    pub(super) claimable_at: Option<Instant>,
}

impl OnlineGame {
    /// `None` unless it is a game of chess. `site` is its address.
    pub(super) fn new(id: &str, site: String, user: Color, full: &GameFull) -> Option<Self> {
        let start = match full.initial_fen.as_deref() {
            _ if !full.variant.is_chess() => return None,
            None | Some("startpos") => Start::default(),
            Some(fen) => fen.parse().ok()?,
        };
        let clock = full.clock.as_ref();
        let control = clock.map(|it| format!("{}+{}", it.initial / 1000, it.increment / 1000));
        let kind = if full.rated { "Rated" } else { "Casual" };
        let rating = |rating: Option<u32>| rating.map(|it| it.to_string()).unwrap_or_default();
        let tags = [
            ("Event", format!("{kind} game on Lichess")),
            ("Site", site),
            ("White", full.white.label()),
            ("Black", full.black.label()),
            ("WhiteElo", rating(full.white.rating)),
            ("BlackElo", rating(full.black.rating)),
            (NO_ADVICE_TAG, "while it is played on Lichess".to_owned()),
        ];
        let mut game = Self {
            id: id.to_owned(),
            user,
            opponent: user.fold_wb(&full.black, &full.white).label(),
            line: MatchLine::new(start.position()),
            tags: tags
                .map(|(name, value)| (name.to_owned(), value.trim().to_owned()))
                .into(),
            control: control.and_then(|text| text.parse().ok()),
            times: (ByColor::default(), Instant::now()),
            end: None,
            offers_draw: ByColor::default(),
            asks_takeback: ByColor::default(),
            claimable_at: None,
        };
        game.update(&full.state).map(|()| game)
    }

    /// `None` if a move is illegal. The game then stays as it was.
    pub(super) fn update(&mut self, state: &GameState) -> Option<()> {
        let mut line = MatchLine::new(&self.line.positions()[0]);
        for word in state.moves.split_whitespace() {
            line.push(word.parse().ok()?).ok()?;
        }
        let by_side = |white, black| ByColor { white, black };
        let (white, black) = (state.wtime / 1000.0, state.btime / 1000.0);
        self.times = (ByColor { white, black }, Instant::now());
        self.offers_draw = by_side(state.wdraw, state.bdraw);
        self.asks_takeback = by_side(state.wtakeback, state.btakeback);
        (self.end, self.line) = (end_of(state, &line), line);
        Some(())
    }

    pub(super) fn note_absence(&mut self, news: &OpponentGone) {
        let wait = news.claim_win_in_seconds.filter(|_| news.gone);
        self.claimable_at = wait.map(|it| Instant::now() + Duration::from_secs(it.into()));
    }

    pub fn can_abort(&self) -> bool {
        self.line.plies() < FIRST_PLIES
    }

    pub fn is_opponent_away(&self) -> bool {
        self.claimable_at.is_some()
    }

    /// A game with days for each move has none.
    pub(super) fn clock(&self) -> GameClock {
        let Some(control) = self.control.clone() else {
            return GameClock::default();
        };
        let is_running = self.end.is_none() && !self.can_abort();
        let running = is_running.then(|| self.line.end().turn());
        let state = ClockState::showing(Some(control), self.times.0, running);
        GameClock::from_snapshot(state.into(), self.times.1.elapsed().as_secs_f64(), true)
    }
}

fn end_of(state: &GameState, line: &MatchLine) -> Option<Option<Ending>> {
    let winner = state.winner.as_deref().and_then(|side| side.parse().ok());
    let result = winner.map_or(GameResult::Draw, GameResult::win_for);
    let reason = match &*state.status {
        "created" | "started" => return None,
        "aborted" | "noStart" | "unknownFinish" if winner.is_none() => return Some(None),
        "resign" => Reason::Resignation,
        "outoftime" => Reason::Flag,
        "noStart" => Reason::Forfeit,
        _ => Reason::Entered,
    };
    let by_the_laws = Ending::by_the_laws(line.positions()).filter(|it| it.result == result);
    Some(by_the_laws.or(Some(Ending { result, reason })))
}
