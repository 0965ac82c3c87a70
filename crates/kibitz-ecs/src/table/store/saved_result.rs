//! Changing the result of a saved game that no table has.

use super::journals::reopened;
use kibitz_game::{GameResult, Journal, JournalError, Overlay, SavedGame};
use kibitz_tracker::tracking::Correction;

/// Like [`SavedGame::set_result`], but clearing a result brings back the moves that were made behind
/// it. Only a tracker can tell those from a variation that a person has added.
pub fn set_saved_result(game: &SavedGame, result: Option<GameResult>) -> Result<(), JournalError> {
    if result.is_none() {
        restore_later_moves(game)?;
    }
    game.set_result(result)
}

fn restore_later_moves(game: &SavedGame) -> Result<(), JournalError> {
    let (mut journal, mut saved) = Journal::open(&game.journal)?;
    let Some(mut tracker) = reopened(&saved, Some(&game.journal)) else {
        return Ok(());
    };
    let cleared = tracker.correct(1, &Correction::SetResult(None));
    let mut read = tracker.games()[0].clone();
    if cleared.is_err() || read.plies.len() <= saved.game.plies.len() {
        return Ok(());
    }
    read.set_tags(&saved.game.tags);
    Overlay::of(&saved.game).lay_over(&mut read);
    saved.game = read;
    let pictures = tracker.complete(1, &mut saved);
    journal.save(&saved, &pictures)
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::{Annotation, Saved, Start};
    use kibitz_sim::{Footage, Look, Script};
    use kibitz_tracker::tracking::{Tracker, TrackerOptions};

    #[test]
    fn clearing_a_result_on_the_disk_brings_back_played_moves_and_no_tried_ones() {
        let script = Script::new(&Start::default()).play("e2e4 e7e5 g1f3 b8c6");
        let photos = Vec::from_iter(Footage::new(&script, &Look::default()).photos());
        for (shown, plies) in [(5, 4), (3, 2)] {
            let mut tracker = Tracker::new(TrackerOptions::default());
            for (index, photo) in photos[..shown].iter().enumerate() {
                tracker.see(photo);
                tracker.photograph();
                if index == 2 {
                    let result = Correction::SetResult(Some(GameResult::BlackWins));
                    tracker.correct(1, &result).unwrap();
                }
            }
            let mut saved = Saved {
                game: tracker.games()[0].clone(),
                ..Saved::default()
            };
            let tried = ["e2e4", "e7e5", "f2f4"].map(|uci| uci.parse().unwrap());
            let note = Annotation::AddLine(tried.into());
            saved.game.annotate(&note).unwrap();
            saved.game.set_tag("White", "Menchik");
            let pictures = tracker.complete(1, &mut saved);
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("one.journal");
            let mut journal = Journal::make(&path, false).unwrap();
            journal.save(&saved, &pictures).unwrap();
            drop(journal);

            set_saved_result(&SavedGame::read(&path).unwrap(), None).unwrap();
            let game = SavedGame::read(&path).unwrap().game;
            assert_eq!((game.plies.len(), game.ending), (plies, None));
            assert_eq!(game.tag("White"), Some("Menchik"));
            let lines = Vec::from_iter(game.variations.iter().map(|line| line.moves()));
            assert_eq!(lines, [&tried[2..]]);
        }
    }
}
