//! The round on a display: merges the recorders' rounds, and forwards commands to all of them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::Display;
use super::claims::RemoteBoard;
use super::wire::{History, RemoteCommand};
use crate::hall::{Mailbox, MailboxRequest, Round, RoundCommand, RoundGame, RoundRefused};
use kibitz_ecs::feed::lock;

/// How long the recorders have to refuse a request that has arrived, or to show its effect.
const REFUSAL_TIMEOUT: Duration = Duration::from_millis(1500);

/// The way from `kibitz round` to the recorders.
#[derive(Default)]
pub(super) struct RoundRequests {
    pub mailbox: Option<Mailbox>,
    /// The requests that have been forwarded, and when a command was last on its way.
    open: Vec<MailboxRequest>,
    sent: Option<Instant>,
    refusal: Option<String>,
}

/// A recorder's round without the moves that its boards' own messages carry.
pub(super) fn outline(round: &Round) -> Round {
    let mut round = round.clone();
    round.earlier.clear();
    for pairing in round.games.iter_mut().filter(|one| one.table.is_some()) {
        pairing.game = Arc::new(pairing.game.until(0));
    }
    round
}

/// Each recorder has all pairings, but only those at its own boards are up to date.
pub(super) fn merged(boards: &BTreeMap<usize, (Entity, RemoteBoard)>) -> Round {
    let rounds = || {
        let remotes = boards.values().map(|(_, remote)| remote);
        remotes.filter_map(|remote| Some((remote, remote.board.round.as_ref()?)))
    };
    let first = rounds().min_by_key(|(remote, _)| !remote.is_online);
    let mut round = first.map(|(_, round)| round.clone()).unwrap_or_default();
    let own = |pairing: &RoundGame| {
        let (table, RemoteBoard { board, .. }) = boards.get(&pairing.board)?;
        let (_, round) = rounds().find(|other| other.0.board.recorder == board.recorder)?;
        let aired = board
            .on_air
            .as_ref()?
            .0
            .iter()
            .find(|a| a.key == pairing.id)?;
        let mut own = round.games.iter().find(|own| own.id == pairing.id)?.clone();
        (own.table, own.game) = (Some(*table), aired.game.clone());
        Some(own)
    };
    for pairing in &mut round.games {
        if let Some(own) = own(pairing) {
            *pairing = own;
        }
    }
    round
}

/// The rounds before the `current` one, with each game as the recorder that knows most of it has it.
pub(super) fn merged_history<'a>(
    histories: impl Iterator<Item = &'a History>,
    current: &str,
) -> Vec<Arc<Round>> {
    let mut rounds: Vec<Round> = Vec::new();
    for round in histories
        .flat_map(|it| &it.rounds)
        .filter(|it| it.name != current)
    {
        let Some(known) = rounds.iter_mut().find(|known| known.name == round.name) else {
            rounds.push(Round::clone(round));
            continue;
        };
        let extent = |it: &RoundGame| (it.game.plies.len(), it.game.ending.is_some());
        for own in &mut known.games {
            let other = round.games.iter().find(|other| other.id == own.id);
            if let Some(other) = other.filter(|other| extent(other) > extent(own)) {
                own.clone_from(other);
            }
        }
    }
    rounds.sort_by(|a, b| natord::compare(&a.name, &b.name));
    rounds.into_iter().map(Arc::new).collect()
}

impl Display {
    /// Sends nothing unless every recorder concerned takes commands, so that their rounds stay
    /// equal.
    fn command(&mut self, command: &RoundCommand) -> Result<(), String> {
        use RoundCommand::{Hold, Renumber};
        let concerns = |number: usize| match command {
            Hold { board, .. } | Renumber { board, .. } => number == *board,
            _ => true,
        };
        let (mut tables, mut absent) = (BTreeMap::new(), Vec::new());
        for (&number, (table, remote)) in self.boards.iter().filter(|board| concerns(*board.0)) {
            if remote.is_online {
                let checked = self.recorder_of(*table);
                let (recorder, _) = checked.map_err(|why| format!("board {number}: {why}"))?;
                tables.entry(recorder).or_insert(*table);
            } else {
                absent.push(number.to_string());
            }
        }
        for table in tables.values() {
            self.request(*table, RemoteCommand::Round(Box::new(command.clone())))?;
        }
        match (tables.is_empty(), absent.is_empty()) {
            (true, _) => Err("no recorder that it concerns is online; try again later".to_owned()),
            (false, true) => Ok(()),
            (false, false) => Err(format!(
                "it went to all but board {}; repeat it when that recorder is online",
                absent.join(", ")
            )),
        }
    }
}

pub(super) fn forward_round_commands(
    mut commands: MessageReader<RoundCommand>,
    (mut display, round): (ResMut<Display>, Res<Round>),
    mut refusals: MessageWriter<RoundRefused>,
) {
    let mut reasons = std::mem::take(&mut lock(&display.shared).news.round_refusals);
    reasons.extend(
        commands
            .read()
            .filter_map(|command| display.command(command).err()),
    );
    let requests = display.post.mailbox.as_ref().map(Mailbox::take);
    for request in requests.unwrap_or_default() {
        match request
            .command
            .as_ref()
            .map(|command| display.command(command))
        {
            Some(Ok(())) => display.post.open.push(request),
            Some(Err(reason)) => request.answer(&Err(reason)),
            None => request.answer(&Ok(round.clone())),
        }
    }
    let display = &mut *display;
    let (post, mut shared) = (&mut display.post, lock(&display.shared));
    shared.wants_turns = !post.open.is_empty();
    if shared.wants_turns {
        post.refusal = post.refusal.take().or(reasons.first().cloned());
        post.sent.take_if(|_| !shared.unanswered.is_empty());
        if post.sent.get_or_insert_with(Instant::now).elapsed() >= REFUSAL_TIMEOUT {
            let reply = post.refusal.take().map_or_else(|| Ok(round.clone()), Err);
            post.open
                .drain(..)
                .for_each(|request| request.answer(&reply));
            post.sent = None;
        }
    }
    reasons.dedup();
    refusals.write_batch(reasons.into_iter().map(|reason| RoundRefused { reason }));
}
