//! A short random game with mishaps, for property tests and the benchmark.

use fastrand::Rng;

use super::random::RngExt;
use super::{Footage, Look, Mishap, Script, random_game, trial_script};
use kibitz_game::Start;

/// A game, what goes wrong in it, and how it looks. A tracker may be told `start` and whether the
/// look is mirrored; the truth is the script's.
#[derive(Debug, Clone)]
pub struct Trial {
    /// What makes it hard, in the order of [`Mishap::ALL`].
    pub mishaps: Vec<Mishap>,
    /// The first position of the first game.
    pub start: Start,
    /// What happens.
    pub script: Script,
    /// How it looks.
    pub look: Look,
}

impl Trial {
    /// A trial with five mishaps that happen, and one or two hard looks.
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed ^ 0x7a1a);
        let mut candidates = Mishap::ALL.to_vec();
        rng.shuffle(&mut candidates);
        // Consecutive seeds put each kind of mishap first in turn, so that none is rare by chance.
        candidates.insert(0, Mishap::ALL[(seed % Mishap::ALL.len() as u64) as usize]);
        // How many events and how many looks are still to be drawn.
        let mut wanted = [5, rng.u8(1..=2)];
        let mut mishaps: Vec<Mishap> = Vec::new();
        for candidate in candidates {
            let wanted = &mut wanted[usize::from(preset(candidate).is_some())];
            if *wanted > 0 && !mishaps.iter().any(|drawn| drawn.excludes(candidate)) {
                *wanted -= 1;
                mishaps.push(candidate);
            }
        }
        Self::with(&mishaps, seed)
    }

    /// A trial with this mishap and no other.
    pub fn only(mishap: Mishap, seed: u64) -> Self {
        Self::with(&[mishap], seed)
    }

    /// A trial with just these mishaps, or with none. Of two that exclude each other, the first in
    /// [`Mishap::ALL`] is kept.
    pub fn with(wanted: &[Mishap], seed: u64) -> Self {
        let mut mishaps: Vec<Mishap> = Vec::new();
        for &mishap in Mishap::ALL.iter().filter(|mishap| wanted.contains(mishap)) {
            if !mishaps.iter().any(|kept| kept.excludes(mishap)) {
                mishaps.push(mishap);
            }
        }
        let rng = &mut Rng::with_seed(seed);
        let (start, script) = loop {
            let start = draw_start(&mishaps, rng);
            // Most games lack something that the mishaps need, such as castling.
            if let Some(script) = (0..100).find_map(|_| trial_script::write(&start, &mishaps, rng))
            {
                break (start, script);
            }
        };
        let presets = mishaps.iter().filter_map(|&mishap| preset(mishap));
        let mut look = Look::random(seed);
        if mishaps.contains(&Mishap::Underpromotion) {
            look = look.showing_outlines();
        }
        let look = presets.fold(look, |look, preset| preset(look));
        Self {
            mishaps,
            start,
            script,
            look,
        }
    }

    /// Its video, at ten frames a second.
    pub fn footage(&self) -> Footage {
        Footage::new(&self.script, &self.look)
    }
}

fn draw_start(mishaps: &[Mishap], rng: &mut Rng) -> Start {
    let has = |mishap| mishaps.contains(&mishap);
    if has(Mishap::Chess960) {
        random_game::chess960(rng)
    } else if has(Mishap::NewGame) || has(Mishap::ColoursSwapped) {
        Start::default()
    } else if has(Mishap::KingsInCentre) && rng.happens(0.7) {
        random_game::from_fen(rng.pick(&random_game::ENDGAMES))
    } else if rng.happens(0.25) {
        random_game::from_fen(rng.pick(&random_game::MIDDLEGAMES))
    } else {
        Start::default()
    }
}

fn preset(mishap: Mishap) -> Option<fn(Look) -> Look> {
    Some(match mishap {
        Mishap::WoodOnWood => Look::wood_on_wood,
        Mishap::BlackOnBlack => Look::black_on_black,
        Mishap::Painted => Look::painted,
        Mishap::LowView => Look::low_view,
        Mishap::Overhead => Look::overhead,
        Mishap::Portrait => Look::portrait,
        Mishap::A1Light => Look::a1_light,
        Mishap::Mirrored => Look::mirrored,
        Mishap::SecondBoard => Look::second_board,
        Mishap::WideLens => Look::wide_lens,
        _ => return None,
    })
}
