//! Comments, arrows and variations on a table: saved with the game, whatever else happens to it.

use kibitz_ecs::feed::Supply;
use kibitz_ecs::table::*;
use kibitz_game::{Annotation, Shape, ShapeColour};
use kibitz_tracker::tracking::Correction;
use shakmaty::Square;

use crate::support::table::Board;
use kibitz_testing::Home;
use kibitz_testing::footage::FRAMES;
use kibitz_testing::pgn::{first_game, movetext_of_saved, ucis};

fn saved(home: &Home) -> String {
    movetext_of_saved(home).join(" AND ")
}

#[test]
fn notes_made_during_a_game_outlast_its_later_moves_a_correction_and_a_restart() {
    let home = Home::new();
    let mut board = Board::saving_in(&home);
    let (camera, frames) = crossbeam_channel::bounded(0);
    let supply = Supply::frames("Opening", frames.into_iter()).flat_out();
    let source = board.app.world_mut().spawn(supply).id();
    board
        .app
        .world_mut()
        .entity_mut(board.table)
        .insert(SeenBy(source));
    let mut frames = FRAMES.iter().cloned();
    while board.game().plies.len() < 2 {
        board.app.update();
        camera.send(frames.next().unwrap()).unwrap();
    }
    let (from, to, colour) = (Square::F2, Square::F4, ShapeColour::Red);
    board.annotate(Annotation::Draw(
        ucis("e2e4 e7e5"),
        Shape { from, to, colour },
    ));
    board.annotate(Annotation::Comment(ucis("e2e4 c7c5"), "Sharper.".into()));
    frames.for_each(|frame| camera.send(frame).unwrap());
    drop(camera);
    board.update_until(|board| board.get::<VisionTask>().is_finished());
    let noted = "e5 {[%cal Rf2f4]} (1... c5 {Sharper.}) 2. Nf3 Nc6";
    assert_eq!(saved(&home), format!("1. e4 {noted} *"));
    drop(board);

    let mut board = Board::asked_to_open(&home.files("kept", ".journal")[0]);
    let as_played = board.game().plies[2..].to_vec();
    board.annotate(Annotation::Glyphs(ucis("e2e4"), vec![1]));
    assert_eq!(board.game().plies[2..], as_played);
    board.corrected(Correction::Play(ucis("f1b5")[0]));
    assert_eq!(saved(&home), format!("1. e4 $1 {noted} 3. Bb5 *"));

    board.corrected(Correction::PromoteVariation(0));
    board.update_until(|board| board.game().sans().last().unwrap().to_string() == "c5");
    assert_eq!(
        saved(&home),
        "1. e4 $1 c5 {Sharper.} (1... e5 {[%cal Rf2f4]} 2. Nf3 Nc6 3. Bb5) *"
    );
}

#[test]
fn notes_on_a_files_game_are_saved_apart_and_return_with_that_game() {
    let home = Home::new();
    let open = |second: &str| {
        let mut board = Board::saving_in(&home);
        let state = GameState::from_games(["1. d4 *", second].map(first_game));
        let mut table = board.app.world_mut().entity_mut(board.table);
        table.insert((state, KeepsNotes::default()));
        board.app.update();
        board
    };
    open("1. e4 e5 *").annotate(Annotation::AddLine(ucis("e2e4 c7c5")));
    open("1. e4 e5 *").annotate(Annotation::Comment(Vec::new(), "Day two.".into()));
    assert_eq!(saved(&home), "{Day two.} 1. e4 e5 (1... c5) *");
    assert_eq!(open("1. e4 e5 {Edited.} *").game().variations, []);
}

#[test]
fn the_cursor_follows_a_line_into_the_game_and_stops_at_an_illegal_move() {
    let mut board = Board::new(Outputs::default());
    let state = GameState::from_games([first_game("1. e4 e5 (1... c5 {[%csl Gd4]}) *")]);
    board.app.world_mut().entity_mut(board.table).insert(state);
    let to = ReplayCursor::at(1, 0).along(ucis("e2e4 c7c5 e4e6"));
    let table = board.table;
    board.send(MoveCursor { table, to });
    board.app.update();
    let place = board.get::<ReplayCursor>().place(board.get());
    assert_eq!(
        (place.ply, &place.path, place.live),
        (1, &ucis("c7c5"), false)
    );
    assert_eq!(place.shapes()[0].to, Square::D4);
}

#[test]
fn the_earlier_table_is_selected_again_when_the_chosen_one_goes() {
    let mut board = Board::new(Outputs::default());
    let [second, file] =
        [2, 0].map(|number| board.app.world_mut().spawn(Table { board: number }).id());
    let selected = |board: &mut Board| {
        board.app.update();
        board.app.world().resource::<SelectedTable>().0.unwrap()
    };
    assert_eq!(selected(&mut board), board.table);
    [second, file]
        .map(SelectTable)
        .into_iter()
        .for_each(|choice| board.send(choice));
    assert_eq!(selected(&mut board), file);
    board.app.world_mut().despawn(file);
    assert_eq!(selected(&mut board), second);
}
