//! A simulated player who carries an opponent's replies out on the board, and answers them.

use fastrand::Rng;
use shakmaty::uci::UciMove;
use shakmaty::{Move, Position, Role};

use super::random::RngExt;
use super::trial_script::{DURING_PLAY, Segment, act, suits};
use super::{Footage, Look, Mishap, Script, Trial, random_game};
use kibitz_capture::Frame;
use kibitz_game::Start;

/// How likely a mishap that is still to come happens at a move that suits it.
const MISHAP_CHANCE: f32 = 0.4;
/// Seconds of waiting that are added to the script at a time.
const WAIT: f64 = 0.5;

/// Castling and promotions are too far from the usual start.
const NEED_ROOM: [Mishap; 4] = [
    Mishap::Promotion,
    Mishap::Underpromotion,
    Mishap::KingFirst,
    Mishap::RookFirst,
];

fn needs_special_move(mishap: Mishap) -> bool {
    NEED_ROOM.contains(&mishap) || matches!(mishap, Mishap::Slid | Mishap::CapturedFirst)
}

/// Its frames never end: when it has nothing to do, it leaves the board alone.
#[derive(Debug)]
pub struct Player {
    pub start: Start,
    pub look: Look,
    /// The mishaps that have happened, and those of the look.
    pub mishaps: Vec<Mishap>,
    to_come: Vec<Mishap>,
    promotion: Role,
    script: Script,
    footage: Footage,
    rng: Rng,
}

impl Player {
    /// One who has no mishaps.
    pub fn careful(start: &Start) -> Self {
        Self::new(start.clone(), Look::default(), &[], 0)
    }

    /// One with the mishaps of [`Trial::random`], as far as they can happen during play.
    pub fn random(seed: u64) -> Self {
        let trial = Trial::random(seed);
        let needs_room = |it: &Mishap| NEED_ROOM.contains(it);
        let mut start = trial.start;
        if start.is_usual() && trial.mishaps.iter().any(needs_room) {
            start = random_game::from_fen(Rng::with_seed(seed).pick(&random_game::MIDDLEGAMES));
        }
        Self::new(start, trial.look, &trial.mishaps, seed)
    }

    fn new(start: Start, look: Look, wanted: &[Mishap], seed: u64) -> Self {
        let (mut script, mut rng) = (Script::seeded(&start, seed), Rng::with_seed(seed));
        if wanted.contains(&Mishap::HandHeld) {
            script = script.hand_held();
        }
        let promotion = if wanted.contains(&Mishap::Underpromotion) {
            rng.pick(&[Role::Knight, Role::Bishop, Role::Rook])
        } else {
            Role::Queen
        };
        let is_lasting = |it: &&Mishap| **it == Mishap::HandHeld || **it >= Mishap::Chess960;
        Self {
            footage: Footage::new(&script, &look),
            mishaps: wanted.iter().filter(is_lasting).copied().collect(),
            to_come: Vec::from_iter(DURING_PLAY.into_iter().filter(|it| wanted.contains(it))),
            start,
            look,
            promotion,
            script,
            rng,
        }
    }

    /// What it has done, and will do next.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// Adds steps to the script.
    pub fn act(&mut self, steps: impl FnOnce(Script) -> Script) {
        self.script = steps(self.script.clone());
        self.footage.extend_to(&self.script);
    }

    /// Whether it has shown all that it has been given to do.
    pub fn is_idle(&self) -> bool {
        self.footage.len() == 0
    }

    /// A random move, with the hard kinds preferred, for this player or for its opponent.
    pub fn choose(&mut self, position: &shakmaty::Chess) -> Option<Move> {
        random_game::next_move(position, self.promotion, &mut self.rng)
    }

    /// Carries out the opponent's reply, if there is one, and makes a move of its own. Returns that,
    /// unless the game is over.
    pub fn respond(&mut self, reply: Option<UciMove>) -> Option<UciMove> {
        let before = self.script.position().clone();
        let (mut position, mut moves) = (before.clone(), Vec::new());
        if let Some(reply) = reply.and_then(|uci| uci.to_move(&position).ok()) {
            position.play_unchecked(reply);
            moves.push(reply);
        }
        let (replies, own) = (moves.len(), self.choose(&position));
        moves.extend(own);
        let mut ply = 0;
        while ply < moves.len() {
            let fits = |mishap: &Mishap| match mishap {
                // A move of its own that it lets go is played, so it slips only with a reply.
                Mishap::Slip => ply < replies,
                Mishap::QuickReply | Mishap::RestingArm => {
                    ply + 2 == moves.len() && moves.iter().all(|it| !it.is_promotion())
                }
                Mishap::Unseen => !moves[ply].is_promotion(),
                Mishap::StrayFrame => self.script.calm_times().len() > 3,
                _ if needs_special_move(*mishap) => suits(*mishap, &moves, ply, &before),
                _ => true,
            };
            // Those that need a special move take the first that comes.
            let index = self.to_come.iter().position(fits).filter(|index| {
                needs_special_move(self.to_come[*index]) || self.rng.happens(MISHAP_CHANCE)
            });
            let mishap = index.map(|index| self.to_come.remove(index));
            let plies = 1 + usize::from(matches!(
                mishap,
                Some(Mishap::QuickReply | Mishap::RestingArm)
            ));
            let moves = &moves[ply..ply + plies];
            let mut perform = |mishap| {
                act(
                    self.script.clone(),
                    &Segment { mishap, moves },
                    &mut self.rng,
                )
            };
            let (script, happened) = match perform(mishap) {
                Some(script) => (script, mishap),
                None => (perform(None)?, None),
            };
            self.mishaps.extend(happened);
            self.act(|_| script);
            ply += plies;
        }
        own.map(|own| own.to_uci(position.castles().mode()))
    }
}

impl Iterator for Player {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        while self.is_idle() {
            self.act(|script| script.think(WAIT));
        }
        self.footage.next()
    }
}
