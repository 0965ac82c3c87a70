//! Games that have left the table.

use bevy::prelude::*;
use kibitz_ecs::feed::Supply;
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::*;
use kibitz_game::SavedGame;
use kibitz_tracker::tracking::Correction;

use kibitz_testing::footage::{SEVEN_GAMES, evening, filmed};
use kibitz_testing::pgn::moves;
use kibitz_testing::{Home, wait_until};

#[test]
fn numbers_go_on_and_a_game_without_a_tracker_still_takes_corrections() {
    for is_saved in [true, false] {
        let (home, mut app, mut settings) = (Home::new(), App::new(), Settings::default());
        settings.recent_games = 5;
        if is_saved {
            app.insert_resource(Outputs::default().with_games(&home.path("kept")).unwrap());
        }
        app.insert_resource(settings)
            .add_plugins((KibitzPlugins, MinimalPlugins));
        let photos = Supply::frames("Evening", filmed(&evening(&SEVEN_GAMES)).photos()).flat_out();
        let source = app.world_mut().spawn(photos).id();
        let table = app
            .world_mut()
            .spawn((Table { board: 1 }, SeenBy(source)))
            .id();
        wait_until("the end", 20, || {
            app.update();
            app.world().get::<VisionTask>(table).unwrap().is_finished()
        });
        let state = app.world().get::<GameState>(table).unwrap().clone();
        let held = state
            .numbered_games()
            .map(|(number, _, game)| (number, moves(game)));
        assert!(held.eq((1..).zip(SEVEN_GAMES.map(String::from)).skip(2)));
        assert_eq!((state.number(), state.numbered(2)), (7, None));

        for (game, correction, expected) in [
            (3, Correction::TakeBack, "c2c4 e7e5 b1c3"),
            (4, Correction::TakeBack, "g1f3 d7d5 g2g3"),
            (
                3,
                Correction::Play("d7d6".parse().unwrap()),
                "c2c4 e7e5 b1c3 d7d6",
            ),
            (6, Correction::TakeBack, "d2d4 g8f6 c2c4"),
        ] {
            app.world_mut().write_message(GameCommand {
                table,
                game,
                correction,
            });
            wait_until(expected, 20, || {
                app.update();
                let state = app.world().get::<GameState>(table).unwrap();
                moves(state.numbered(game).unwrap()) == expected
            });
            let journal = home.path(&format!("kept/{}.journal", state.earlier_ids[game - 3]));
            let saved = SavedGame::read(&journal)
                .ok()
                .map(|saved| moves(&saved.game));
            assert_eq!(saved.as_deref(), is_saved.then_some(expected));
        }
    }
}
