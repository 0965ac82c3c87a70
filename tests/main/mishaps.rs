//! Seeded random games, looks and mishaps. `benches/mishaps.rs` draws many more.

use kibitz::simulate::{Mishap, Trial, Verdict};

use crate::support::watching::Watched;

fn verdict(trial: &Trial) -> Verdict {
    let watched = Watched::new(&trial.script, &trial.look).shown(trial.footage());
    watched.finished().verdict(&trial.script)
}

#[test]
fn random_games_with_five_mishaps_are_never_wrong_in_silence() {
    let verdicts: Vec<Verdict> = (1..=8).map(|seed| verdict(&Trial::random(seed))).collect();
    let whole = verdicts
        .iter()
        .filter(|verdict| **verdict == Verdict::Whole)
        .count();
    assert!(whole >= 7, "{verdicts:?}");
    assert!(
        !verdicts
            .iter()
            .any(|verdict| matches!(verdict, Verdict::Silent(_))),
        "{verdicts:?}"
    );
}

/// Each of these was once wrong in silence.
#[test]
fn half_made_moves_glare_and_winding_back_mislead_no_more() {
    for seed in [
        120,
        304,
        315,
        390,
        430,
        458,
        497_132_733,
        719_064_461,
        719_064_532,
    ] {
        let verdict = verdict(&Trial::random(seed));
        assert!(
            !matches!(verdict, Verdict::Silent(_)),
            "seed {seed}: {verdict:?}"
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
