//! The fuzzer's targets for PGN, FENs, time controls and journals.

use shakmaty::uci::UciMove;

pub use super::journal::fuzz::{journal, saved};
use super::{Clock, Game, Overlay, PgnReader, Shape, Start, TimeControl, prose};

/// Checks the invariants of any game, and returns the game as its PGN reads back.
pub fn check(game: &Game) -> Game {
    let pgn = game.to_pgn();
    let mut entries = PgnReader::new(pgn.as_bytes()).map(|entry| entry.expect("PGN is text"));
    let (entry, other) = (entries.next().expect("a game is written"), entries.next());
    assert!(other.is_none(), "one game reads back as two:\n{pgn}");
    let grave = entry.problems.iter().find(|problem| !problem.is_warning());
    assert!(grave.is_none(), "it does not read back: {grave:?}\n{pgn}");
    let again = entry.game.expect("only a grave problem refuses a game");
    let played = |game: &Game| (game.start.clone(), game.sans(), game.result_text());
    assert!(
        played(&again) == played(game),
        "it reads back as another:\n{pgn}"
    );

    for text in [&pgn, &game.to_text()] {
        let is_obeyed = |letter: char| letter.is_control() && letter != '\n';
        assert!(
            !text.contains(is_obeyed),
            "a control code is written: {text:?}"
        );
    }
    assert!(game.seconds_spent().len() == game.plies.len() && game.file_stem().len() < 240);
    for ply in &game.plies {
        let _ = (prose(&ply.comments), Shape::all_in(&ply.comments));
    }
    let mut shorter = game.until(game.plies.len() / 2);
    Overlay::of(game).lay_over(&mut shorter);
    assert_eq!(shorter.sans(), game.until(game.plies.len() / 2).sans());
    again
}

/// Reads any text as a file of games. A game that is written, read and written again must not
/// change.
pub fn pgn(bytes: &[u8]) -> bool {
    let mut has_moves = false;
    for game in PgnReader::new(bytes).filter_map(|entry| entry.ok()?.game) {
        assert_eq!(game.legal_plies(), game.plies.len());
        let written = check(&game);
        assert_eq!(
            check(&written).to_pgn(),
            written.to_pgn(),
            "it never settles"
        );
        has_moves |= !game.plies.is_empty();
    }
    has_moves
}

pub fn fen(bytes: &[u8]) -> bool {
    let Ok(start) = String::from_utf8_lossy(bytes).parse::<Start>() else {
        return false;
    };
    assert_eq!(start.to_string().parse().as_ref(), Ok(&start));
    let mut game = Game::new(start);
    for _ in 0..2 {
        let position = game.position();
        let last = shakmaty::Position::legal_moves(&position).pop();
        last.inspect(|step| {
            game.play(UciMove::from_chess960(*step))
                .expect("it is legal")
        });
    }
    check(&game);
    true
}

pub fn control(bytes: &[u8]) -> bool {
    let Ok(control) = TimeControl::from_typed(&String::from_utf8_lossy(bytes)) else {
        return false;
    };
    assert_eq!(control.to_string().parse().as_ref(), Ok(&control));
    assert_eq!(
        TimeControl::from_typed(&control.to_typed()).as_ref(),
        Ok(&control)
    );
    assert!(!control.in_words().is_empty());
    let (clock, mut game) = (Clock::new(Some(control)), Game::default());
    game.plies.extend((1..8).map(|turn| super::Ply {
        pressed: Some(f64::from(turn * turn)),
        ..super::Ply::new(UciMove::Null)
    }));
    let left = clock.reading(&game, 60.0).expect("it has a control").left;
    assert!(left.iter().all(|left| left.is_finite() && *left >= 0.0));
    true
}
