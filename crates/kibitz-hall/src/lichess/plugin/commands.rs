//! What the user asks of Lichess, by buttons and by keys.

use std::thread;

use bevy::prelude::*;

use super::{Lichess, notify};
use crate::lichess::login::Login;
use crate::lichess::session::Order;
use crate::lichess::{Answer, Client, GameRequest, LichessError, Site, account};
use kibitz_ecs::feed::Waker;
use kibitz_ecs::settings::{KeyAction, Settings};
use kibitz_ecs::table::{AppAction, BoardMatch, PlayerNotice, Prompt, RunAppAction, open_link};

/// It has no `Debug`, since it may hold a token.
#[derive(Message, Clone)]
pub enum LichessCommand {
    /// Connects with the login that there is, and takes up any running game.
    Connect,
    /// Logs in through the browser.
    LogIn,
    /// Logs in with this token, and keeps it.
    UseToken(String),
    LogOut,
    /// Opens a seek or a challenge, or with `None` withdraws it.
    Search(Option<GameRequest>),
    /// Brings the running game with this id to the board.
    TakeUp(String),
    Answer(Answer),
}

impl Lichess {
    fn run(
        &mut self,
        command: LichessCommand,
        settings: &Settings,
        waker: &Waker,
    ) -> Result<(), LichessError> {
        let site = || Site::of(&settings.broadcast.lichess);
        match command {
            LichessCommand::Connect => self.ensure_connected(&settings.broadcast, waker)?,
            LichessCommand::UseToken(token) => {
                self.connect(account::remember(site()?, &token)?, waker)?
            }
            LichessCommand::LogIn => {
                let login = Login::begin(site()?)?;
                let page = login.url();
                open_link(&page, &settings.browser_command, |why| {
                    tracing::warn!("{why}")
                });
                self.start_job(waker, move || login.finish().map(Some))?;
                self.login_page = Some(page);
            }
            LichessCommand::LogOut => {
                (self.session, self.view, self.wanted) = (None, default(), None);
                let settings = settings.broadcast.clone();
                self.start_job(waker, move || account::forget(&settings).map(|()| None))?;
            }
            LichessCommand::Search(request) => {
                self.order(Order::Search(None));
                self.wanted = request;
            }
            LichessCommand::TakeUp(id) => self.order(Order::TakeUp(id)),
            LichessCommand::Answer(answer) => self.order(Order::Answer(answer)),
        }
        Ok(())
    }

    fn start_job(
        &mut self,
        waker: &Waker,
        work: impl FnOnce() -> Result<Option<Client>, LichessError> + Send + 'static,
    ) -> Result<(), LichessError> {
        let ((done, outcome), waker) = (crossbeam_channel::bounded(1), waker.clone());
        let job = move || {
            drop(done.send(work()));
            waker.wake();
        };
        let thread = thread::Builder::new()
            .name("lichess login".to_owned())
            .spawn(job);
        thread.map_err(|error| LichessError::Login(kibitz_game::cause(&error)))?;
        self.account_job = Some(outcome);
        Ok(())
    }

    fn finish_job(&mut self, waker: &Waker) -> Result<(), LichessError> {
        let Some(outcome) = self.account_job.as_ref().and_then(|it| it.try_recv().ok()) else {
            return Ok(());
        };
        (self.account_job, self.login_page) = (None, None);
        outcome?.map_or(Ok(()), |client| self.connect(client, waker))
    }
}

pub(super) fn take_commands(
    mut commands: MessageReader<LichessCommand>,
    mut lichess: ResMut<Lichess>,
    (settings, waker): (Res<Settings>, Res<Waker>),
    mut notices: MessageWriter<PlayerNotice>,
) {
    let mut outcomes = vec![lichess.finish_job(&waker)];
    outcomes.extend(
        commands
            .read()
            .map(|it| lichess.run(it.clone(), &settings, &waker)),
    );
    for error in outcomes.into_iter().filter_map(Result::err) {
        notify(&mut notices, error.to_string());
    }
}

pub(super) fn take_keys(
    mut keys: MessageReader<RunAppAction>,
    (lichess, matches): (Res<Lichess>, Query<&BoardMatch>),
) {
    for RunAppAction(table, action) in keys.read() {
        let AppAction::Key(key) = *action else {
            continue;
        };
        let is_asked = matches
            .get(*table)
            .is_ok_and(|it| matches!(it.prompt(), Prompt::Confirm(_)));
        let answer = match (key, lichess.view.game_in_play()) {
            // A question about a move comes first, and the match itself takes that answer.
            (KeyAction::Confirm, _) if !is_asked => {
                lichess.view.offers().into_iter().next().map(|it| it.yes)
            }
            (KeyAction::Draw, Some(_)) => Some(Answer::Draw(true)),
            (_, Some(game))
                if key
                    == game
                        .user
                        .fold_wb(KeyAction::WhiteResigns, KeyAction::BlackResigns) =>
            {
                Some(if game.can_abort() {
                    Answer::Abort
                } else {
                    Answer::Resign
                })
            }
            _ => None,
        };
        answer
            .into_iter()
            .for_each(|it| lichess.order(Order::Answer(it)));
    }
}
