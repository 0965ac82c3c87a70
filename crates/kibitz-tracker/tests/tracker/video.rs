//! Video is read like photos, whatever its pace and its frame rate.

use kibitz_capture::{Frame, FrameKind};
use kibitz_game::Start;
use kibitz_sim::{Footage, Look, Manner, Mishap, Script, Seen, Trial, Verdict};

use crate::script;
use crate::watching::Watched;

const GAME: &str = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 e1g1 c8g4";

/// The same pictures as frames of this kind, so many a second.
fn restamped(frames: &[Frame], kind: FrameKind, rate: f64) -> impl Iterator<Item = Frame> {
    (0..).zip(frames).map(move |(number, frame)| Frame {
        at: f64::from(number) / rate,
        kind,
        ..frame.clone()
    })
}

fn right_plies(watched: &Watched, script: &Script) -> usize {
    let plies = watched.game().plies.iter().zip(script.truth()[0].moves());
    plies
        .take_while(|(read, played)| read.uci == *played)
        .count()
}

#[test]
fn a_video_reads_no_worse_than_its_frames_as_photos() {
    for seed in 0..6 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let trial = Trial::with(
            &[[Mishap::QuickReply, Mishap::RestingArm, Mishap::HandHeld][seed as usize % 3]],
            seed,
        );
        let (filmed, played) = (
            1.0 + 2.0 * rng.f64(),
            rng.choice([2.0, 25.0, 60.0]).unwrap(),
        );
        let frames: Vec<Frame> = trial.footage().at_rate(filmed).collect();
        let [video, photos] =
            [(FrameKind::Video, played), (FrameKind::Photo, 1.0)].map(|(kind, rate)| {
                Watched::new(&trial.script, &trial.look)
                    .shown(restamped(&frames, kind, rate))
                    .finished()
            });
        let right = [&video, &photos].map(|watched| right_plies(watched, &trial.script));
        assert!(
            right[0] >= right[1] && right[0] > 0,
            "seed {seed}: {right:?}"
        );
        assert!(
            !matches!(video.verdict(&trial.script), Verdict::Silent(_)),
            "seed {seed}"
        );
    }
}

#[test]
fn a_game_cut_at_any_frame_has_every_move_that_was_clear_by_then() {
    for seed in 0..3 {
        let (trial, rng) = (Trial::with(&[], seed), &mut fastrand::Rng::with_seed(seed));
        let (frames, truth): (Vec<Frame>, _) = (
            trial.footage().take(130).collect(),
            &trial.script.truth()[0],
        );
        let clear_by = |frame: &Frame| {
            truth
                .plies
                .iter()
                .filter(|ply| matches!(ply.seen, Seen::Clear(at) if at <= frame.at))
                .count()
        };
        let just_clear = frames
            .iter()
            .position(|frame| clear_by(frame) == 2)
            .unwrap();
        for last in [
            just_clear,
            rng.usize(20..frames.len()),
            rng.usize(20..frames.len()),
            rng.usize(20..frames.len()),
        ] {
            let watched = Watched::new(&trial.script, &trial.look)
                .shown(frames[..=last].iter().cloned())
                .finished();
            let (right, game) = (right_plies(&watched, &trial.script), watched.game());
            assert!(
                right >= clear_by(&frames[last]),
                "seed {seed}, frame {last}"
            );
            assert!(
                game.plies[right..].iter().all(|ply| ply.doubt.is_some()),
                "seed {seed}, frame {last}"
            );
        }
    }
}

#[test]
fn stop_motion_with_a_frame_for_each_ply_is_whole() {
    let script = script(&[GAME]);
    let photos: Vec<Frame> = Footage::new(&script, &Look::default()).photos().collect();
    let watched = Watched::new(&script, &Look::default())
        .shown(restamped(&photos, FrameKind::Video, 25.0))
        .finished();
    assert_eq!((&*watched.moves(), watched.doubts()), (GAME, vec![]));
}

#[test]
fn blitz_with_a_hand_always_over_the_board_is_whole() {
    let (quick, last) = GAME.rsplit_once(' ').unwrap();
    let script = quick
        .split(' ')
        .fold(script(&[]), |script, uci| {
            script.play_in(uci, Manner::AnsweredAtOnce)
        })
        .play(last);
    assert_eq!(Watched::video(&script).finished().moves(), GAME);
}

#[test]
fn very_dark_and_noisy_video_is_never_wrong_in_silence() {
    let verdicts = (0..5).map(|seed| {
        let (script, look) = (
            Script::seeded(&Start::default(), seed).play(GAME),
            Look::random(seed).very_dark(),
        );
        Watched::new(&script, &look)
            .shown(Footage::new(&script, &look))
            .finished()
            .verdict(&script)
    });
    let verdicts: Vec<Verdict> = verdicts.collect();
    assert!(
        verdicts.contains(&Verdict::Whole)
            && !verdicts.iter().any(|it| matches!(it, Verdict::Silent(_))),
        "{verdicts:?}"
    );
}
