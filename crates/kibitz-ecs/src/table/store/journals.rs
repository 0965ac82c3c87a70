//! Decides what to save to the journals, and resumes or opens games from them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::{Entry, GameStore, has_play, is_worth_keeping};
use crate::settings::{KnownSetFile, Profiles};
use crate::table::Refusal;
use crate::table::saved_games::SaveRequest;
use kibitz_capture::is_same_camera;
use kibitz_game::{
    Game, Journal, Live, Overlay, Saved, Stage, id_of, journals_in, last_change, load_picture,
    read_journal,
};
use kibitz_tracker::tracking::{CommandError, KnownSet, Tracker};

/// Seconds between notes that a clock is still running: the most that a kill gives back to a player.
const HEARTBEAT_SECONDS: f64 = 10.0;
/// Seconds without a change after which a game counts as abandoned, and gets no more such notes.
const MAX_IDLE_SECONDS: f64 = 2.0 * 3600.0;

/// Where and how a table's games are saved.
#[derive(Clone, Default)]
pub(in crate::table) struct SaveOptions {
    pub folder: Option<PathBuf>,
    pub keeps_the_demo: bool,
    pub keeps_pictures: bool,
    /// How long after it was left a game may still be resumed.
    pub resumes_within: Duration,
    /// How many games the table holds, and the age at which a saved game is deleted.
    pub recent_games: usize,
    pub keeps_for: Option<Duration>,
    pub board: usize,
    pub profiles: Profiles,
}

/// What has been sent to one game's journal.
#[derive(Default)]
pub(super) struct JournalState {
    pub saved: Saved,
    /// Whether anything has been sent.
    pub is_begun: bool,
    /// Whether the game has changed since.
    pub is_stale: bool,
    /// A journal that was there before, until the journal writer takes it over.
    pub journal: Option<Journal>,
    /// That journal's path.
    pub path: Option<PathBuf>,
}

/// A tracker for a saved game, with the pictures beside its journal.
pub(super) fn reopened(saved: &Saved, journal: Option<&Path>) -> Option<Tracker> {
    let load = |name: &str| load_picture(journal?, name);
    catch_unwind(AssertUnwindSafe(|| Tracker::reopened(saved, &load))).ok()?
}

impl GameStore {
    /// What must be saved after an input at the stamp `at`. `is_quiet` means a frame that changed
    /// nothing. `is_leaving` means that the source has ended, so the game may be resumed later.
    pub fn save_requests(&mut self, at: f64, is_quiet: bool, is_leaving: bool) -> Vec<SaveRequest> {
        let is_kept =
            self.options.folder.is_some() && (self.options.keeps_the_demo || !self.is_demo);
        let newest = self.newest.and_then(|key| self.trackers.get_mut(&key));
        let wants_picture = is_kept && self.options.keeps_pictures;
        let has_picture = wants_picture && newest.is_some_and(Tracker::photograph);
        let mut save_requests = Vec::new();
        for entry in &mut self.entries {
            let reader = entry
                .place
                .and_then(|(key, number)| Some((self.trackers.get_mut(&key)?, number)));
            let saving = &mut entry.saving;
            let is_following = reader
                .as_ref()
                .is_some_and(|(tracker, number)| tracker.is_following(*number));
            let live = saving.saved.live.as_ref();
            let has_stopped = entry.is_on_board && !is_following;
            let last_move = || entry.game.plies.last().and_then(|ply| ply.at);
            let is_heartbeat = live.is_some_and(|live| at - live.at >= HEARTBEAT_SECONDS)
                && entry.game.ending.is_none()
                && entry.game.tag("TimeControl").is_some()
                && last_move().is_some_and(|last| at - last < MAX_IDLE_SECONDS);
            let is_touched = is_following && (has_picture || is_heartbeat || !is_quiet);
            if !(std::mem::take(&mut saving.is_stale) || has_stopped || is_touched) {
                continue;
            }
            let mut saved = Saved {
                game: Game::clone(&entry.game),
                ..saving.saved.clone()
            };
            if let Some(live) = saved.live.as_mut().filter(|_| entry.is_on_board) {
                (live.seen, live.at) = (Timestamp::now().as_second(), at);
                live.stage = match (is_following, is_leaving) {
                    (true, _) => Stage::Playing,
                    (false, true) => Stage::Left,
                    (false, false) => Stage::Closed,
                };
            }
            entry.is_on_board = is_following;
            let is_saved =
                self.options.folder.is_some() && (self.options.keeps_the_demo || !entry.is_demo);
            // A board that is out of step before its first move may still be put right.
            let is_game = has_play(&entry.game) || (!is_following && is_worth_keeping(&entry.game));
            if saving.is_begun || (is_saved && is_game) {
                let pictures = reader.map(|(tracker, number)| tracker.complete(number, &mut saved));
                saving.is_begun = true;
                save_requests.push(SaveRequest {
                    id: entry.id.clone(),
                    saved: saved.clone(),
                    pictures: pictures.unwrap_or_default(),
                    journal: saving.journal.take(),
                    may_exist: false,
                });
            }
            saving.saved = saved;
        }
        save_requests
    }

    /// Says that the newest tracker's source is live, and offers it that source's unfinished game.
    pub fn go_live(&mut self, source: String) {
        (self.is_live, self.source) = (true, source);
        self.load_known_set();
        let (Some(path), Some(tracker)) = (
            self.options.last_game_of(&self.source),
            self.newest.and_then(|key| self.trackers.get_mut(&key)),
        ) else {
            return;
        };
        match Journal::open(&path) {
            Ok((journal, saved)) => {
                let load = |name: &str| load_picture(&path, name);
                if catch_unwind(AssertUnwindSafe(|| tracker.offer(&saved, &load))).is_ok() {
                    self.offered = Some((journal, saved));
                }
            }
            Err(error) if error.is_in_use() => {}
            Err(error) => tracing::warn!("the unfinished game cannot go on: {error}"),
        }
    }

    fn load_known_set(&mut self) -> Option<()> {
        let is_kept = self.options.keeps_pictures && !self.is_demo;
        let tracker = self.trackers.get_mut(&self.newest?).filter(|_| is_kept)?;
        let (set, file) = self.options.profiles.known_set(&self.source)?;
        tracker.set_known_set(set);
        self.known_set = Some(file);
        Some(())
    }

    /// What is known of the set, if that has grown and is to be kept.
    pub fn take_known_set(&mut self) -> Option<(KnownSet, KnownSetFile)> {
        let set = self.trackers.get_mut(&self.newest?)?.take_known_set()?;
        Some((set, self.known_set.clone()?))
    }

    /// Gives a new entry the offered game's journal, if the tracker has resumed that game.
    pub(super) fn adopt_resumed_journal(&mut self, entry: &mut Entry) {
        let tracker = entry.tracker().and_then(|key| self.trackers.get(&key));
        let has_resumed = tracker.is_some_and(Tracker::has_resumed);
        if let Some((journal, mut saved)) = self.offered.take().filter(|_| has_resumed) {
            // An older journal has a name that several streams may share.
            if let Some(live) = &mut saved.live {
                live.source.clone_from(&self.source);
            }
            let plies = saved.game.plies.len();
            tracing::info!(
                "{}: going on with it after ply {plies}",
                journal.path().display()
            );
            entry.adopt_journal(journal, saved);
            let game = entry.read.clone();
            entry.follow(&game);
        }
    }

    /// Makes a saved game the table's current one.
    pub fn open(&mut self, path: &Path) -> Result<(), Refusal> {
        let (journal, saved) = Journal::open(path)?;
        let tracker =
            reopened(&saved, Some(path)).ok_or_else(|| Refusal::CannotReopen(path.to_owned()))?;
        let read = Arc::new(tracker.games()[0].clone());
        self.begin(tracker);
        self.is_demo = false;
        // It is shown, and stays, exactly as it was saved until somebody corrects it.
        let mut entry = Entry {
            game: Arc::new(saved.game.clone()),
            read,
            place: self.newest.zip(Some(1)),
            ..Entry::default()
        };
        entry.adopt_journal(journal, saved);
        // Do not log the state that it was saved in.
        entry.take_log_lines(self.count() + 1);
        self.entries.push(entry);
        Ok(())
    }

    /// Lets go of every journal, and gives the ids of those that the writer may hold.
    pub fn release(&mut self) -> Vec<String> {
        self.offered = None;
        let release = |entry: &mut Entry| {
            entry.saving.journal = None;
            entry.id.clone()
        };
        self.entries.iter_mut().map(release).collect()
    }

    /// Sets the tags of one game, or of the one on the board and all that follow it.
    pub fn set_tags(
        &mut self,
        game: Option<usize>,
        tags: &[(String, String)],
    ) -> Result<(), Refusal> {
        let entry = match game {
            Some(game) => Some(self.entry_mut(game).ok_or(CommandError::NoSuchGame(game))?),
            None => {
                self.blank.set_tags(tags);
                // Names that are typed after a game are the next players'.
                self.entries
                    .last_mut()
                    .filter(|e| e.is_on_board && e.game.ending.is_none())
            }
        };
        if let Some(entry) = entry {
            entry.heading.set_tags(tags);
            Arc::make_mut(&mut entry.game).set_tags(tags);
            entry.saving.is_stale = true;
        }
        Ok(())
    }
}

impl Entry {
    fn adopt_journal(&mut self, journal: Journal, saved: Saved) {
        self.id = id_of(journal.path());
        self.heading.set_tags(&saved.game.tags);
        self.heading.set_part(None);
        self.notes = Some(Overlay::of(&saved.game));
        // The clock writes this one, and may take it away.
        self.heading
            .tags
            .retain(|tag| tag.0 != "TimeControl" || self.read.tag(&tag.0).is_none());
        self.saving = JournalState {
            saved,
            is_begun: true,
            is_stale: false,
            path: Some(journal.path().to_owned()),
            journal: Some(journal),
        };
    }
}

impl SaveOptions {
    /// How a journal marks a game that begins now on a live source.
    pub(super) fn live(&self, source: &str) -> Live {
        Live {
            source: source.to_owned(),
            board: self.board,
            stage: Stage::Playing,
            seen: 0,
            at: 0.0,
        }
    }

    /// The journal of a source's last game, if that is unfinished and recent.
    fn last_game_of(&self, source: &str) -> Option<PathBuf> {
        // The age can be negative, on a computer whose clock has no battery.
        let is_recent = |seconds_ago: i64| seconds_ago < self.resumes_within.as_secs() as i64;
        let now = Timestamp::now().as_second();
        let changed = |path: &PathBuf| Timestamp::try_from(last_change(path)?).ok();
        let folder = self
            .folder
            .as_ref()
            .filter(|_| !self.resumes_within.is_zero())?;
        let (path, saved, live) = (journals_in(folder).ok()?.into_iter())
            .filter(|path| changed(path).is_some_and(|then| is_recent(now - then.as_second())))
            .filter_map(|path| {
                let mut saved = read_journal(&path).ok()?.0;
                let live = saved.live.take()?;
                (is_same_camera(&live.source, source) && live.board == self.board)
                    .then_some((path, saved, live))
            })
            .max_by_key(|(_, saved, live)| (live.seen, saved.began, live.stage != Stage::Closed))?;
        let is_unfinished = saved.game.ending.is_none() && !saved.game.plies.is_empty();
        (is_unfinished && live.stage != Stage::Closed && is_recent(now.saturating_sub(live.seen)))
            .then_some(path)
    }
}
