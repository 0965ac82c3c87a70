use shakmaty::Chess;

use super::*;
use crate::{Line, Score};

/// A quick look at the end of a line, its graph, and a deep look.
fn requests(line: &str) -> Vec<SearchRequest> {
    let moves = line.split(' ').map(|uci| uci.parse().unwrap());
    let game_line = Arc::new(GameLine::new(&Chess::default(), moves));
    let end = game_line.end();
    let graph = (1..end).map(|ply| (ply, Effort::Graph));
    let all = [(end, Effort::Quick)].into_iter().chain(graph);
    let request = |(ply, effort)| SearchRequest {
        game_line: game_line.clone(),
        ply,
        effort,
    };
    all.chain([(end, Effort::Deep)]).map(request).collect()
}

/// The length of the line and the effort of each search, until none is left.
fn work_off(scheduler: &mut Scheduler) -> Vec<(usize, Effort)> {
    let search = || {
        let (request, _) = scheduler.begin()?;
        scheduler.store_result(&request, &Analysis::default(), true);
        scheduler.end(&request);
        Some((request.game_line.end(), request.effort))
    };
    std::iter::from_fn(search).collect()
}

#[test]
fn boards_take_turns_and_nothing_is_searched_twice() {
    use Effort::*;
    let mut scheduler = Scheduler::default();
    scheduler.replace(1, requests("e2e4 e7e5 g1f3 b8c6"));
    scheduler.replace(2, requests("d2d4 d7d5 c2c4"));
    scheduler.replace(3, requests("d2d4 d7d5 c2c4"));
    let order = work_off(&mut scheduler);
    let efforts: Vec<Effort> = order.iter().map(|(_, effort)| *effort).collect();
    let lines: Vec<usize> = order.iter().map(|(line, _)| *line).collect();
    assert_eq!(
        efforts,
        [Quick, Quick, Graph, Graph, Graph, Graph, Graph, Deep, Deep]
    );
    assert_eq!(lines, [4, 3, 4, 3, 3, 4, 4, 4, 3]);
    assert!([1, 2, 3].iter().all(|board| scheduler.take_changed(*board)));
    scheduler.replace(1, requests("e2e4 e7e5 g1f3 b8c6"));
    assert_eq!(work_off(&mut scheduler), []);
}

#[test]
fn a_move_on_one_board_interrupts_a_deep_search_for_another() {
    let mut scheduler = Scheduler::default();
    scheduler.replace(1, requests("e2e4").split_off(1));
    let (deep, stop) = scheduler.begin().unwrap();
    scheduler.replace(2, requests("d2d4").split_off(1));
    scheduler.preempt();
    assert!(!stop.load(Ordering::Relaxed));
    scheduler.replace(2, requests("d2d4 d7d5"));
    scheduler.preempt();
    assert!(stop.load(Ordering::Relaxed));
    scheduler.end(&deep);
    assert!(work_off(&mut scheduler).contains(&(1, Effort::Deep)));
}

#[test]
fn a_search_that_nobody_wants_any_more_is_stopped() {
    let mut scheduler = Scheduler::default();
    scheduler.replace(1, requests("e2e4"));
    let (_, stop) = scheduler.begin().unwrap();
    scheduler.replace(1, requests("e2e4"));
    assert!(!stop.load(Ordering::Relaxed));
    scheduler.replace(1, requests("d2d4"));
    assert!(stop.load(Ordering::Relaxed));
}

#[test]
fn a_point_of_the_graph_comes_from_no_other_search() {
    let found = |depth, centipawns| {
        let (score, moves) = (Score::Centipawns(centipawns), Vec::new());
        let lines = vec![Line { score, moves }];
        Analysis {
            depth,
            lines,
            ..Analysis::default()
        }
    };
    let (mut scheduler, glance) = (Scheduler::default(), requests("e2e4").remove(0));
    let [point, deep] = [Effort::Graph, Effort::Deep].map(|effort| SearchRequest {
        effort,
        ..glance.clone()
    });
    scheduler.store_result(&glance, &found(1, -400), true);
    scheduler.replace(1, vec![point.clone()]);
    assert!(scheduler.has_waiting() && scheduler.cache.for_graph(&point.key()).is_none());
    scheduler.store_result(&point, &found(10, 30), true);
    scheduler.store_result(&deep, &found(25, 45), true);
    let (cache, key) = (&scheduler.cache, point.key());
    let depths = [cache.for_graph(&key), cache.best(&key)].map(|a| a.unwrap().depth);
    assert_eq!(depths, [10, 25]);
}
