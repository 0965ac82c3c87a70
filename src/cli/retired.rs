//! The games that have left their tables, kept out of memory until `track` prints them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};

use bevy::prelude::*;

use kibitz_ecs::table::{GameRetired, GamesFolder, KibitzSet, OnAir, Remote, is_worth_keeping};
use kibitz_game::Game;

/// A journal will not do for this: it may have been deleted or edited by then, or never saved.
#[derive(Resource, Default)]
pub(super) struct Retired {
    /// A line of JSON for each game. It has no name, so it goes with the process.
    file: Option<File>,
    /// The games from the first that the disk refused.
    unwritten: Vec<(Entity, Game)>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Retired>()
        .add_systems(Update, keep_games.in_set(KibitzSet::Present));
}

fn keep_games(
    mut games: MessageReader<GameRetired>,
    // Of a recorder's boards, only what is broadcast is printed.
    in_a_round: Query<(), (With<Remote>, With<OnAir>)>,
    folder: Res<GamesFolder>,
    mut retired: ResMut<Retired>,
) {
    for GameRetired { table, game } in games.read() {
        if is_worth_keeping(game)
            && !in_a_round.contains(*table)
            && (!retired.unwritten.is_empty() || retired.write(*table, game, &folder).is_err())
        {
            retired.unwritten.push((*table, Game::clone(game)));
        }
    }
}

impl Retired {
    fn write(&mut self, table: Entity, game: &Game, folder: &GamesFolder) -> io::Result<()> {
        // The temporary folder is often held in memory.
        let beside_the_games = || tempfile::tempfile_in(folder.0.as_ref()?).ok();
        let file = self.file.take().or_else(beside_the_games);
        let file = self.file.insert(file.map_or_else(tempfile::tempfile, Ok)?);
        let line = serde_json::to_string(&(table.to_bits(), game))? + "\n";
        file.write_all(line.as_bytes())
    }

    /// Each game with its table, in the order in which they left.
    pub fn take(world: &mut World) -> Vec<(Entity, Game)> {
        let Self { file, unwritten } = std::mem::take(&mut *world.resource_mut::<Self>());
        let file = file.and_then(|mut file| file.rewind().is_ok().then_some(file));
        let lines = file
            .into_iter()
            .flat_map(|file| BufReader::new(file).lines().map_while(Result::ok));
        let read = |line: String| {
            let (table, game) = serde_json::from_str(&line).ok()?;
            Some((Entity::try_from_bits(table)?, game))
        };
        lines.filter_map(read).chain(unwritten).collect()
    }
}
