//! Passes the game between the session and the table's match.

use bevy::prelude::*;

use super::{Lichess, notify};
use crate::lichess::Answer;
use crate::lichess::session::{Order, Report};
use crate::lichess::{Link, SessionView, Site, is_id};
use kibitz_ecs::feed::Waker;
use kibitz_ecs::settings::{KeyAction, Languages, Settings};
use kibitz_ecs::table::{
    BoardMatch, BoardRest, GameState, OnlineClock, OnlinePlay, PlayerNotice, SeenBy, Table,
    TableUpdate,
};
use kibitz_language::{Language, say};
use kibitz_tracker::tracking::Rest;

type CameraTables<'w, 's, Data> = Query<'w, 's, (&'static Table, Data), With<SeenBy>>;

/// The user's table among those with a camera: the one with the lowest number.
fn first<'a, T>(tables: impl Iterator<Item = (&'a Table, T)>) -> Option<T> {
    let boards = tables.filter(|(table, _)| table.board > 0);
    boards.min_by_key(|(table, _)| table.board).map(|it| it.1)
}

/// Asks for the game whose record has gone on after a restart. It may have ended meanwhile.
pub(super) fn resume_game(
    tables: CameraTables<&GameState>,
    mut lichess: ResMut<Lichess>,
    (settings, waker): (Res<Settings>, Res<Waker>),
    mut notices: MessageWriter<PlayerNotice>,
) {
    let game = first(tables.iter()).map(|state| &state.game);
    let address = game
        .filter(|it| it.forbids_advice())
        .and_then(|it| it.tag("Site")?.rsplit_once('/'));
    let Some((origin, id)) = address.filter(|(_, id)| is_id(id) && lichess.matched.is_none())
    else {
        return;
    };
    let is_here = Site::of(&settings.broadcast.lichess).is_ok_and(|site| site.origin == origin);
    if is_here && lichess.resumed.replace(id.to_owned()).as_deref() != Some(id) {
        match lichess.ensure_connected(&settings.broadcast, &waker) {
            Ok(()) => lichess.order(Order::TakeUp(id.to_owned())),
            Err(error) => notify(&mut notices, error.to_string()),
        }
    }
}

/// What the user is told of a change.
fn news(
    old: &SessionView,
    new: &SessionView,
    settings: &Settings,
    language: &Language,
) -> Vec<String> {
    let mut all = Vec::new();
    match (&old.link, &new.link) {
        (old, new) if old == new => {}
        (_, Link::Interrupted(why)) => all.push(say!(
            language,
            "online-interrupted",
            cause = why.to_string()
        )),
        (Link::Interrupted(_), Link::Online) => all.push(say!(language, "online-again")),
        (_, Link::Online) => {
            let names = new.account.iter();
            all.extend(names.map(|name| say!(language, "online-connected", name = &**name)));
        }
        _ => {}
    }
    let search = new.search.as_deref().filter(|_| new.search != old.search);
    all.extend(search.map(|it| say!(language, "online-search", english = it)));
    if let Some(game) = &new.game {
        let before = old.game.as_ref().filter(|it| it.id == game.id);
        let id = match before {
            None if game.end.is_none() => Some("online-begins"),
            _ if game.end == Some(None) && before.is_none_or(|it| it.end.is_none()) => {
                Some("online-aborted")
            }
            Some(before) if before.is_opponent_away() == game.is_opponent_away() => None,
            Some(_) if game.is_opponent_away() => Some("online-away"),
            Some(_) => Some("online-back"),
            None => None,
        };
        let (name, side) = (&*game.opponent, game.user.to_string());
        all.extend(id.map(|id| say!(language, id, name = name, side = side)));
    }
    let (known, offers) = (old.offers(), new.offers());
    let key = settings.keys.of(KeyAction::Confirm).first();
    for (index, offer) in offers.iter().enumerate().filter(|it| !known.contains(it.1)) {
        let kind = match offer.yes {
            Answer::ClaimVictory => "claim",
            Answer::Draw(_) => "draw",
            Answer::Takeback(_) => "takeback",
            _ => "challenge",
        };
        let mut words = say!(
            language,
            "online-offer",
            offer = kind,
            english = &*offer.words
        );
        if let Some(key) = key.filter(|_| index == 0) {
            let how = say!(
                language,
                "online-accept",
                key = key.to_string().to_uppercase()
            );
            words = format!("{words} {how}");
        }
        all.push(words);
    }
    all
}

pub(super) fn receive_reports(
    mut tables: CameraTables<(Entity, Option<&mut BoardMatch>)>,
    (mut lichess, mut online): (ResMut<Lichess>, ResMut<OnlinePlay>),
    (settings, languages, waker): (Res<Settings>, Res<Languages>, Res<Waker>),
    mut notices: MessageWriter<PlayerNotice>,
    mut commands: Commands,
) {
    // One at a time, so that the match sees a game's end before the next game.
    let report = lichess
        .session
        .as_ref()
        .and_then(|it| it.reports.try_recv().ok());
    let table = first(tables.iter_mut());
    let (table, mut board_match) = table.map_or((None, None), |it| (Some(it.0), it.1));
    board_match.take_if(|it| !it.is_online());
    if report.is_some() {
        waker.wake();
    }
    match (report, &mut board_match) {
        (Some(Report::Notice(words)), _) => notify(&mut notices, words),
        (Some(Report::MoveRefused(reason)), Some(board_match)) => board_match.refuse(reason),
        (Some(Report::View(view)), _) => {
            let old = std::mem::replace(&mut lichess.view, *view);
            news(&old, &lichess.view, &settings, &languages.first)
                .into_iter()
                .for_each(|it| notify(&mut notices, it));
            let changed = lichess
                .view
                .game
                .clone()
                .filter(|_| lichess.view.game != old.game);
            if let Some((game, table)) = changed.zip(table) {
                let is_same = lichess.matched.replace(game.id.clone()).as_ref() == Some(&game.id);
                let mut new = None;
                let board_match = match board_match.as_deref_mut().filter(|_| is_same) {
                    Some(it) => it,
                    None => new.insert(BoardMatch::online(
                        game.user,
                        game.line.clone(),
                        game.tags.clone(),
                    )),
                };
                board_match.set_line(game.line.clone());
                game.end
                    .into_iter()
                    .for_each(|ending| board_match.finish(ending));
                if let Some(new) = new {
                    commands.entity(table).insert((new, OnlineClock));
                    (lichess.resumed, lichess.ordered_move) = (Some(game.id.clone()), None);
                    lichess.wanted.take_if(|_| game.end.is_none());
                }
                TableUpdate {
                    clock: Some(game.clock()),
                    ..default()
                }
                .apply(table, &mut commands);
            }
        }
        _ => {}
    }
    online.set_if_neq(OnlinePlay(lichess.view.is_playing()));
}

type OrderData<'a> = (Entity, &'a GameState, &'a BoardRest, Option<&'a BoardMatch>);

pub(super) fn send_orders(
    tables: CameraTables<OrderData>,
    mut lichess: ResMut<Lichess>,
    mut commands: Commands,
) {
    let Some((table, state, rest, board_match)) = first(tables.iter()) else {
        return;
    };
    let board_match = board_match.filter(|it| it.is_online());
    if board_match.is_none() && lichess.matched.take().is_some() {
        commands.entity(table).remove::<OnlineClock>();
    }
    let outgoing = board_match.and_then(BoardMatch::outgoing);
    if std::mem::replace(&mut lichess.ordered_move, outgoing) != outgoing {
        lichess.order(Order::Move(outgoing));
    }
    let is_ready = matches!(&rest.0, Rest::Settled(it) if it.shows_game)
        && state.game.start.is_usual()
        && state.game.plies.is_empty()
        && state.game.ending.is_none();
    if is_ready
        && lichess.session.is_some()
        && let Some(request) = lichess.wanted.take()
    {
        lichess.order(Order::Search(Some(request)));
    }
}
