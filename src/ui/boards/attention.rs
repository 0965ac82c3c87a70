//! Why a board needs the operator.

use kibitz_ecs::feed::{CameraFeed, FeedState};
use kibitz_ecs::table::{GameState, Remote, SavingFault};
use kibitz_tracker::tracking::Status;

/// What is wrong at a board, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Attention {
    Offline,
    CameraFailing,
    NotSaving,
    Lost,
    OutOfSight,
    /// A flag has fallen, and nobody has claimed it.
    Flag,
    /// This many moves of the current game are unsure.
    Unsure(usize),
}

impl Attention {
    pub fn of(
        state: &GameState,
        feed: Option<&CameraFeed>,
        fault: Option<&SavingFault>,
        remote: Option<&Remote>,
    ) -> Option<Self> {
        let feed = feed.map(|feed| &feed.state);
        let unsure = super::unsure_moves(&state.game);
        let is_lost = matches!(state.status, Status::Lost { .. }) || state.game.lost.is_some();
        let has_flag = state.game.flag_after.is_some() && state.game.ending.is_none();
        let troubles = [
            (
                Self::Offline,
                remote.is_some_and(|remote| !remote.is_online),
            ),
            (Self::CameraFailing, feed.is_some_and(FeedState::is_failing)),
            (
                Self::NotSaving,
                fault.is_some_and(|fault| fault.0.is_some()),
            ),
            (Self::Lost, is_lost),
            (Self::OutOfSight, state.status == Status::LookingForBoard),
            (Self::Flag, has_flag),
            (Self::Unsure(unsure), unsure > 0),
        ];
        troubles
            .into_iter()
            .find_map(|(trouble, is_so)| is_so.then_some(trouble))
    }

    /// Whether moves may be missed, and are not merely doubtful.
    pub fn is_urgent(self) -> bool {
        !matches!(self, Self::Flag | Self::Unsure(_))
    }

    pub fn words(self) -> String {
        match self {
            Self::Offline => "Offline".to_owned(),
            Self::CameraFailing => "No camera".to_owned(),
            Self::NotSaving => "Not saving".to_owned(),
            Self::Lost => "Lost".to_owned(),
            Self::OutOfSight => "No board".to_owned(),
            Self::Flag => "Flag".to_owned(),
            Self::Unsure(moves) => format!("{moves} unsure"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::{Doubt, Game};

    #[test]
    fn the_worst_trouble_is_the_one_that_is_named() {
        let mut game = Game::default();
        game.play("e2e4".parse().unwrap()).unwrap();
        let mut state = GameState::from_games([game]);
        assert_eq!(Attention::of(&state, None, None, None), None);
        state.game.plies[0].doubt = Some(Doubt::new("hidden", Vec::new()));
        assert_eq!(
            Attention::of(&state, None, None, None),
            Some(Attention::Unsure(1))
        );
        state.game.flag_after = Some(1);
        assert_eq!(
            Attention::of(&state, None, None, None),
            Some(Attention::Flag)
        );
        state.status = Status::Lost {
            squares: Vec::new(),
        };
        assert_eq!(
            Attention::of(&state, None, None, None),
            Some(Attention::Lost)
        );
        let fault = Some(&SavingFault(Some("the disk is full".to_owned())));
        assert_eq!(
            Attention::of(&state, None, fault, None),
            Some(Attention::NotSaving)
        );
        let mut feed = CameraFeed::default();
        feed.state = FeedState::Reconnecting;
        let feed = Some(&feed);
        assert_eq!(
            Attention::of(&state, feed, fault, None),
            Some(Attention::CameraFailing)
        );
        let silent = Some(&Remote::default());
        assert_eq!(
            Attention::of(&state, feed, fault, silent),
            Some(Attention::Offline)
        );
    }
}
