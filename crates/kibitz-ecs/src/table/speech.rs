//! Says the moves, the prompts, the result, doubts and errors aloud.

mod voice;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use self::voice::{Utterance, Voice};
use super::play::sentence;
use super::{
    BoardMatch, CommandRefused, DoubtRaised, EngineNotice, GameEnded, GameState, LineRevised,
    MovePlayed, Opponent, Prompt, SelectedTable, Style, Waker,
};
use crate::feed::PluginSet;
use crate::settings::{Languages, Settings};
use kibitz_game::Status;
use kibitz_language::{Language, say};

/// Whether the selected table is told aloud. It is switched off if the speech program fails.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Speech {
    /// Whether anything is said.
    pub is_on: bool,
}

/// Something for the player that no move tells, such as an offer of a draw. It is logged, shown and
/// spoken.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
pub struct PlayerNotice(pub String);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Speech>()
        .add_message::<PlayerNotice>()
        .add_systems(
            Startup,
            |settings: Res<Settings>, mut speech: ResMut<Speech>| {
                speech.is_on |= settings.speak;
            },
        )
        .add_systems(Update, speak.in_set(PluginSet::Speech));
}

#[derive(SystemParam)]
struct News<'w, 's> {
    moves: MessageReader<'w, 's, MovePlayed>,
    revisions: MessageReader<'w, 's, LineRevised>,
    doubts: MessageReader<'w, 's, DoubtRaised>,
    endings: MessageReader<'w, 's, GameEnded>,
    refusals: MessageReader<'w, 's, CommandRefused>,
    notices: MessageReader<'w, 's, PlayerNotice>,
}

type SpokenTable = (
    &'static GameState,
    Option<&'static BoardMatch>,
    Option<&'static Opponent>,
);

/// A ply of one of a table's games in words, if it is still there.
fn spoken_ply(
    state: &GameState,
    game: usize,
    ply: usize,
    language: &Language,
) -> Option<(shakmaty::Color, String)> {
    let (game, index) = (state.numbered(game)?, ply.checked_sub(1)?);
    let before = game.positions().into_iter().nth(index)?;
    let legal = game.plies.get(index)?.uci.to_move(&before).ok()?;
    let side = shakmaty::Position::turn(&before);
    Some((side, Style::Spoken.describe(&before, legal, language)))
}

impl News<'_, '_> {
    /// What has happened at a table. In a match the prompts tell the moves, and a player's own
    /// moves are never read back.
    fn sentences(
        &mut self,
        table: Entity,
        (state, board_match, opponent): (&GameState, Option<&BoardMatch>, Option<&Opponent>),
        language: &Language,
    ) -> Vec<String> {
        let mut all = Vec::new();
        let is_revised = self.revisions.read().any(|it| it.table == table);
        self.revisions.clear();
        all.extend(
            (is_revised && board_match.is_none()).then(|| say!(language, "speech-correction")),
        );
        for played in self.moves.read().filter(|it| it.table == table) {
            let spoken = spoken_ply(state, played.game, played.ply, language);
            let is_told =
                |side| board_match.is_none() && opponent.is_none_or(|it| it.user() != Some(side));
            let spoken = spoken.filter(|(side, _)| is_told(*side));
            all.extend(spoken.map(|(side, words)| {
                say!(
                    language,
                    "speech-move",
                    side = side.to_string(),
                    described = words
                )
            }));
        }
        for doubt in self.doubts.read().filter(|it| it.table == table) {
            let spoken = spoken_ply(state, doubt.game, doubt.ply, language);
            // Online it becomes a question, and a reply is known for sure.
            let is_told = |side| board_match.is_none_or(|it| !it.is_online() && it.user() == side);
            let spoken = spoken.filter(|(side, _)| is_told(*side));
            all.extend(spoken.map(|(_, words)| say!(language, "speech-doubt", described = words)));
        }
        let endings = self.endings.read().filter(|it| it.table == table);
        all.extend(endings.filter_map(|it| Some(it.ending?.in_words(language))));
        let refusals = self.refusals.read().filter(|it| it.table == table);
        all.extend(refusals.map(|it| it.reason.clone()));
        let mut all = Vec::from_iter(all.iter().map(|words| sentence(words)));
        all.extend(self.notices.read().map(|it| language.translate(&it.0)));
        all
    }
}

/// What holds until the player does something, and whether it is to be repeated meanwhile.
fn standing_words(
    state: &GameState,
    board_match: Option<&BoardMatch>,
    language: &Language,
) -> Option<Utterance> {
    let spoken = |prompt: &Prompt| prompt.wording(Style::Spoken, language).line();
    let (words, repeats) = match (board_match.map(BoardMatch::prompt), &state.status) {
        (_, Status::LookingForBoard) if !state.id.is_empty() => {
            (say!(language, "speech-no-board"), false)
        }
        (Some(prompt), _) if prompt.needs_action() => (spoken(prompt), true),
        (Some(prompt @ Prompt::SetUp(_)), _) => (spoken(prompt), false),
        (Some(prompt @ Prompt::YourMove), _) if state.game.plies.is_empty() => {
            (spoken(prompt), false)
        }
        (None, status @ Status::Lost { .. }) => (sentence(&status.in_words(language)), false),
        _ => return None,
    };
    Some(Utterance { words, repeats })
}

fn speak(
    (mut speech, mut voice): (ResMut<Speech>, Local<Option<Voice>>),
    (selected, tables): (Res<SelectedTable>, Query<SpokenTable>),
    (settings, languages, waker): (Res<Settings>, Res<Languages>, Res<Waker>),
    mut news: News,
    mut failures: MessageWriter<EngineNotice>,
) {
    if let Some(failure) = voice.as_ref().and_then(Voice::take_failure) {
        failures.write(EngineNotice::logged(failure));
        speech.is_on = false;
    }
    let table = selected.0.and_then(|it| Some((it, tables.get(it).ok()?)));
    let Some((entity, table)) = table.filter(|_| speech.is_on) else {
        return voice.take().into_iter().for_each(Voice::silence);
    };
    let language = &languages.first;
    let sentences = news.sentences(entity, table, language);
    let voice = voice.get_or_insert_with(|| {
        let voice = Voice::start(&settings.speech_command, language, waker.clone());
        // A missing program is then found out at once.
        voice.say(say!(language, "speech-on"));
        voice
    });
    sentences.into_iter().for_each(|words| voice.say(words));
    voice.set_prompt(standing_words(table.0, table.1, language));
}
