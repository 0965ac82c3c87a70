//! Play tells a mirrored picture, and a set whose White is darker.

use kibitz_capture::{Frame, Picture};
use kibitz_sim::{Footage, Look, Script};
use kibitz_tracker::tracking::{Correction, Status};
use shakmaty::Square;

use crate::script;
use crate::watching::{Watched, ucis};

/// The queen's move is one that no king makes.
const OPENING: &str = "e2e4 e7e5 g1f3 b8c6";
const SETTLING: &str = "d2d4 e5d4 d1d4 c6d4 f3d4 g8f6 b1c3 f8b4 d4f5 b4c3";

/// A tracker that is told nothing of the look.
fn untold(script: &Script, look: &Look) -> Watched {
    Watched::new(script, &Look::default())
        .shown(Footage::new(script, look).photos())
        .finished()
}

fn notes(watched: &Watched) -> usize {
    watched.game().to_pgn().matches("note:").count()
}

#[test]
fn a_mirrored_picture_gives_the_right_game_with_one_note() {
    for look in [
        Look::default().mirrored(),
        Look::default().mirrored().a1_light(),
    ] {
        let script = script(&[OPENING, SETTLING]);
        let watched = untold(&script, &look);
        assert_eq!(watched.moves(), format!("{OPENING} {SETTLING}"));
        assert_eq!(
            (notes(&watched), watched.doubts(), &watched.game().lost),
            (1, vec![], &None)
        );
        let (found, [x, y]) = (
            watched.tracker.grid().unwrap().corners().unwrap().points()[0],
            Footage::new(&script, &look).corners()[0],
        );
        assert!((found.x - f64::from(x)).hypot(found.y - f64::from(y)) < 5.0);
    }
}

#[test]
fn a_light_a1_makes_the_moves_unsure_until_play_or_a_person_settles_it() {
    let look = Look::default().a1_light();
    assert_eq!(untold(&script(&[OPENING]), &look).doubts(), [1, 2, 3, 4]);
    let settled = untold(&script(&[OPENING, SETTLING]), &look);
    assert_eq!((settled.doubts(), notes(&settled)), (vec![], 0));

    let unsettled = untold(&script(&[OPENING]), &Look::default().mirrored());
    assert_eq!(
        unsettled.game().plies[0].doubt.as_ref().unwrap().readings,
        [ucis("e2e4")]
    );
    let chosen = unsettled.corrected(Correction::Replace {
        ply: 1,
        moves: ucis("e2e4"),
    });
    assert_eq!((&*chosen.moves(), chosen.doubts()), (OPENING, vec![]));
}

#[test]
fn a_start_that_is_not_symmetric_shows_a_mirror_at_once() {
    let script = Script::new(
        &"r3k2r/ppp2ppp/2n5/8/8/5N2/PP3PPP/R1B1K2R w KQkq - 0 12"
            .parse()
            .unwrap(),
    )
    .play("a2a4 h7h6");
    let watched = untold(&script, &Look::default().mirrored());
    assert_eq!((&*watched.moves(), notes(&watched)), ("a2a4 h7h6", 1));
}

#[test]
fn a_darker_white_gives_the_right_game_with_one_note() {
    let script = script(&[OPENING, SETTLING]);
    let negative = |frame: Frame| {
        let (picture, bgr) = (
            &frame.picture,
            frame.picture.bgr().iter().map(|value| !value).collect(),
        );
        Frame {
            picture: Picture::from_bgr(picture.width(), picture.height(), bgr)
                .unwrap()
                .into(),
            ..frame
        }
    };
    let photos = Footage::new(&script, &Look::default())
        .photos()
        .map(negative);
    let watched = Watched::new(&script, &Look::default())
        .shown(photos)
        .finished();
    assert_eq!(
        (watched.moves(), notes(&watched)),
        (format!("{OPENING} {SETTLING}"), 1)
    );
    assert_eq!(watched.tracker.games().len(), 1);
}

#[test]
fn a_visitor_who_moves_a_black_pawn_first_has_made_an_illegal_move() {
    let watched = Watched::video(&script(&[]).illegal(Square::E7, Square::E5));
    assert_eq!(
        watched.statuses.last(),
        Some(&Status::Lost {
            squares: vec![Square::E5, Square::E7]
        })
    );
    assert!(watched.finished().game().plies.is_empty());
}
