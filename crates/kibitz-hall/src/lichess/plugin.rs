//! Joins a Lichess session to the table that has a camera.

mod commands;
mod matches;

use bevy::prelude::*;
use crossbeam_channel::Receiver;
use shakmaty::uci::UciMove;

pub use self::commands::LichessCommand;
use super::session::{Order, Session};
use super::{Client, GameRequest, LichessError, SessionView, account};
use kibitz_ecs::feed::Waker;
use kibitz_ecs::settings::BroadcastSettings;
use kibitz_ecs::table::{MatchSet, PlayerNotice};

/// Lets the table with a camera play on Lichess. Nothing is connected until that is asked for, or
/// until a Lichess game goes on after a restart.
pub struct LichessPlugin;

impl Plugin for LichessPlugin {
    fn build(&self, app: &mut App) {
        let receive = (
            commands::take_commands,
            commands::take_keys,
            matches::resume_game,
            matches::receive_reports,
        );
        app.init_resource::<Lichess>()
            .add_message::<LichessCommand>()
            .add_systems(Update, receive.chain().in_set(MatchSet::Receive))
            .add_systems(Update, matches::send_orders.in_set(MatchSet::Send));
    }
}

/// The connection to Lichess, if there is one.
#[derive(Resource, Default)]
pub struct Lichess {
    session: Option<Session>,
    view: SessionView,
    /// A login or a logout that is under way.
    account_job: Option<Receiver<Result<Option<Client>, LichessError>>>,
    /// The page of a login that waits for the browser.
    login_page: Option<String>,
    /// It is made once the pieces stand ready, since Lichess punishes games that are aborted.
    wanted: Option<GameRequest>,
    /// The id of the game that the table's match is for.
    matched: Option<String>,
    /// The id of the last game that was asked for because its record went on.
    resumed: Option<String>,
    ordered_move: Option<(usize, UciMove)>,
}

impl Lichess {
    /// Fails as connecting would, if there is no login.
    pub fn check_login(settings: &BroadcastSettings) -> Result<(), LichessError> {
        account::client(settings).map(drop)
    }

    /// `None` while it is not connected.
    pub fn view(&self) -> Option<&SessionView> {
        self.session.as_ref().map(|_| &self.view)
    }

    pub fn login_page(&self) -> Option<&str> {
        self.login_page.as_deref()
    }

    /// Whether a seek or a challenge waits for the pieces to be set up.
    pub fn awaits_pieces(&self) -> bool {
        self.wanted.is_some()
    }

    fn connect(&mut self, client: Client, waker: &Waker) -> Result<(), LichessError> {
        let session = Session::start(client, waker.clone());
        let session = session.map_err(|error| LichessError::Login(kibitz_game::cause(&error)))?;
        // A game that is on the board goes on under the new login.
        self.matched
            .iter()
            .for_each(|id| session.order(Order::TakeUp(id.clone())));
        (self.session, self.view, self.ordered_move) = (Some(session), default(), None);
        Ok(())
    }

    fn ensure_connected(
        &mut self,
        settings: &BroadcastSettings,
        waker: &Waker,
    ) -> Result<(), LichessError> {
        match self.session {
            Some(_) => Ok(()),
            None => self.connect(account::client(settings)?, waker),
        }
    }

    fn order(&self, order: Order) {
        if let Some(session) = &self.session {
            session.order(order);
        }
    }
}

fn notify(notices: &mut MessageWriter<PlayerNotice>, words: String) {
    tracing::info!("{words}");
    notices.write(PlayerNotice(words));
}
