//! Seeded random games, looks and mishaps. `benches/mishaps.rs` draws many more.

use kibitz::simulate::{Mishap, Trial, Verdict};

use crate::support::watching::Watched;

fn verdict(trial: &Trial) -> Verdict {
    let watched = Watched::new(&trial.script, &trial.look).shown(trial.footage());
    watched.finished().verdict(&trial.script)
}

#[test]
fn random_games_with_five_mishaps_are_whole() {
    for seed in 1..=10 {
        let trial = Trial::random(seed);
        assert_eq!(
            verdict(&trial),
            Verdict::Whole,
            "seed {seed}: {:?}",
            trial.mishaps
        );
    }
}

#[test]
fn every_kind_of_mishap_is_survived() {
    // Kinds far apart in the list are unlike, so they share a game without crowding each other out.
    const GAMES: usize = 12;
    let mut left = Mishap::ALL.to_vec();
    for seed in 0.. {
        let wanted: Vec<Mishap> = left.iter().copied().step_by(GAMES).collect();
        if wanted.is_empty() {
            break;
        }
        let trial = Trial::with(&wanted, seed);
        assert_eq!(
            verdict(&trial),
            Verdict::Whole,
            "seed {seed}: {:?}",
            trial.mishaps
        );
        left.retain(|mishap| !trial.mishaps.contains(mishap));
    }
}

#[test]
fn a_wrong_reading_is_not_called_whole() {
    let (played, other) = (Trial::with(&[], 1), Trial::with(&[], 2));
    let watched = Watched::new(&played.script, &played.look)
        .shown(played.footage().photos())
        .finished();
    assert_eq!(watched.verdict(&played.script), Verdict::Whole);
    assert!(matches!(watched.verdict(&other.script), Verdict::Silent(_)));
}
