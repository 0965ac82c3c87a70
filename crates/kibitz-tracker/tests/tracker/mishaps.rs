//! Seeded random games, looks and mishaps. `benches/mishaps` draws many more.

use kibitz_game::Game;
use kibitz_sim::{Look, Mishap, Trial, Verdict};
use kibitz_testing::footage::{OPENING, filmed, script};

use crate::watching::Watched;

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

fn assert_not_silent(seed: u64) {
    let verdict = verdict(&Trial::random(seed));
    assert!(!matches!(verdict, Verdict::Silent(_)), "{verdict:?}");
}

fn assert_whole(seeds: &[u64]) {
    for seed in seeds {
        let trial = Trial::random(*seed);
        let mishaps = &trial.mishaps;
        assert_eq!(verdict(&trial), Verdict::Whole, "seed {seed}: {mishaps:?}");
    }
}

#[test]
fn an_illegal_last_move_is_not_taken_for_a_legal_one_or_for_none() {
    assert_whole(&[372, 719_064_596, 719_064_645]);
}

#[test]
fn half_of_a_move_made_or_taken_back_is_no_move() {
    assert_whole(&[497_132_810, 719_064_462, 719_064_593, 719_064_640]);
}

#[test]
fn a_few_pieces_on_a_board_that_is_being_set_up_are_no_ending_to_join() {
    assert_whole(&[779_581_096]);
}

#[test]
fn glare_and_a_thumb_on_the_lens_make_no_moves() {
    assert_whole(&[430, 719_064_610]);
}

#[test]
fn a_move_onto_a_square_that_glare_washes_out_is_unsure() {
    assert_not_silent(719_064_511);
}

#[test]
fn a_faint_last_move_that_is_wound_back_leaves_a_doubt() {
    assert_not_silent(6007);
}

#[test]
fn the_shape_of_a_promoted_piece_settles_no_earlier_doubt() {
    assert_not_silent(2110);
}

#[test]
fn a_piece_that_goes_home_as_the_board_is_set_up_is_no_sure_move() {
    assert_not_silent(316_649_735);
    assert_not_silent(252_539_739);
}

#[test]
fn setting_up_adds_no_moves_and_settles_no_doubt() {
    assert_whole(&[581_067_965, 581_068_028]);
    assert_not_silent(968_536_270);
}

#[test]
fn a_board_that_is_set_up_while_an_arm_lingers_begins_a_game() {
    assert_whole(&[581_068_073]);
}

#[test]
fn a_king_that_takes_the_square_of_its_own_pawn_gives_the_right_result() {
    assert_whole(&[581_068_109]);
}

#[test]
fn a_king_that_captures_on_its_way_to_the_centre_is_no_sure_move() {
    assert_not_silent(811_200_134);
}

#[test]
fn a_game_that_goes_on_from_a_position_says_why() {
    assert_not_silent(246_606_111);
}

#[test]
fn a_last_move_that_fits_the_square_beside_it_as_well_is_unsure() {
    assert_not_silent(246_606_164);
}

#[test]
fn winding_back_restores_no_move_that_never_stood() {
    assert_not_silent(102_114_629);
}

#[test]
fn setting_up_changes_no_result() {
    assert_whole(&[556_884_169]);
}

#[test]
fn a_faint_move_made_from_beside_the_board_is_not_missed() {
    assert_not_silent(556_884_186);
}

#[test]
fn a_move_that_a_hand_seems_to_alter_keeps_its_first_reading() {
    assert_not_silent(316_649_856);
}

#[test]
fn a_result_that_the_kings_seemed_to_give_is_not_withdrawn_in_silence() {
    assert_not_silent(252_539_691);
}

#[test]
fn a_last_move_that_hardly_changes_the_picture_is_read() {
    assert_whole(&[730_970_344]);
}

#[test]
fn a_queen_that_leaps_where_a_pawn_could_go_leaves_a_doubt() {
    assert_not_silent(730_970_343);
}

#[test]
fn winding_back_that_passes_for_a_takeback_leaves_a_doubt() {
    assert_not_silent(241_484_440);
}

#[test]
fn castling_that_only_swaps_king_and_rook_is_seen() {
    assert_whole(&[5049, 241_484_542]);
}

#[test]
fn the_fingers_that_bring_a_promoted_piece_do_not_decide_its_shape() {
    let trial = Trial::only(Mishap::Underpromotion, 12);
    assert_eq!(verdict(&trial), Verdict::Whole);
}

#[test]
fn a_first_move_that_is_taken_back_piece_by_piece_is_no_game() {
    assert_whole(&[9_685_464]);
}

#[test]
fn a_captured_piece_behind_a_promoted_rook_does_not_make_it_a_queen() {
    assert_not_silent(801_054_976);
}

#[test]
fn a_move_that_stays_under_a_resting_arm_keeps_its_doubt() {
    assert_not_silent(801_055_227);
}

#[test]
fn setting_up_again_does_not_bring_an_old_illegal_reading_into_the_lead() {
    assert_whole(&[801_055_232]);
}

#[test]
fn play_is_seen_again_when_the_light_returns() {
    assert_whole(&[451_785_242]);
}

#[test]
fn a_last_move_that_was_passed_over_at_first_is_not_tidied_away() {
    assert_whole(&[451_785_293]);
}

#[test]
fn a_game_whose_end_was_not_seen_says_so_once_the_pieces_are_set_up_again() {
    for is_seen_again in [false, true] {
        let seen = script(&OPENING).think(2.0);
        let played = if is_seen_again {
            seen.clone().think(9.0)
        } else {
            seen.clone().play("f1c4 f8c5 c2c3 g8f6")
        };
        let set_up = played.clone().new_game(&Default::default()).think(1.0);
        let back = if is_seen_again {
            played.seconds() - 2.0
        } else {
            set_up.seconds() - 1.0
        };
        let whole = set_up.think(3.0).play("d2d4 d7d5").think(1.0);
        let frames = filmed(&whole).filter(|it| !(seen.seconds()..back).contains(&it.at));
        let watched = Watched::new(&whole, &Look::default())
            .shown(frames)
            .finished();
        let games = watched.tracker.games();
        assert_eq!(
            Vec::from_iter(games.iter().map(|it| it.plies.len())),
            [4, 2]
        );
        assert_eq!(
            games[0].plies[3].doubt.is_none() && games[0].lost.is_none(),
            is_seen_again
        );
    }
}

#[test]
fn a_board_that_was_learnt_badly_hides_no_later_game() {
    assert_whole(&[80_474_772, 80_474_870]);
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

#[test]
fn a_reading_of_nothing_is_silent_unless_it_says_so() {
    let trial = Trial::with(&[], 1);
    let mut empty = Game::new(trial.start.clone());
    for read in [&[][..], std::slice::from_ref(&empty)] {
        assert!(matches!(
            Verdict::of(read, trial.script.truth()),
            Verdict::Silent(_)
        ));
    }
    empty.lost = Some("the board went out of sight".to_owned());
    assert!(matches!(
        Verdict::of(&[empty], trial.script.truth()),
        Verdict::Flagged(_)
    ));
}
