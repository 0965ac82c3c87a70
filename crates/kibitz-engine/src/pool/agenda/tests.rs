use shakmaty::Chess;

use super::*;
use crate::{Line, Score};

/// A glance at the end of a line, its graph, and a deep look.
fn wishes(line: &str) -> Vec<Wish> {
    let moves = line.split(' ').map(|uci| uci.parse().unwrap());
    let course = Arc::new(Course::new(&Chess::default(), moves));
    let end = course.end();
    let graph = (1..end).map(|ply| (ply, Effort::Graph));
    let all = [(end, Effort::Glance)].into_iter().chain(graph);
    let wish = |(ply, effort)| Wish {
        course: course.clone(),
        ply,
        effort,
    };
    all.chain([(end, Effort::Deep)]).map(wish).collect()
}

/// The length of the line and the effort of each search, until none is left.
fn work_off(agenda: &mut Agenda) -> Vec<(usize, Effort)> {
    let search = || {
        let (wish, _) = agenda.begin()?;
        agenda.learn(&wish, &Analysis::default(), true);
        agenda.end(&wish);
        Some((wish.course.end(), wish.effort))
    };
    std::iter::from_fn(search).collect()
}

#[test]
fn boards_take_turns_and_nothing_is_searched_twice() {
    use Effort::*;
    let mut agenda = Agenda::default();
    agenda.replace(1, wishes("e2e4 e7e5 g1f3 b8c6"));
    agenda.replace(2, wishes("d2d4 d7d5 c2c4"));
    agenda.replace(3, wishes("d2d4 d7d5 c2c4"));
    let order = work_off(&mut agenda);
    let efforts: Vec<Effort> = order.iter().map(|(_, effort)| *effort).collect();
    let lines: Vec<usize> = order.iter().map(|(line, _)| *line).collect();
    assert_eq!(
        efforts,
        [
            Glance, Glance, Graph, Graph, Graph, Graph, Graph, Deep, Deep
        ]
    );
    assert_eq!(lines, [4, 3, 4, 3, 3, 4, 4, 4, 3]);
    assert!([1, 2, 3].iter().all(|board| agenda.take_news(*board)));
    agenda.replace(1, wishes("e2e4 e7e5 g1f3 b8c6"));
    assert_eq!(work_off(&mut agenda), []);
}

#[test]
fn a_move_on_one_board_interrupts_a_deep_search_for_another() {
    let mut agenda = Agenda::default();
    agenda.replace(1, wishes("e2e4").split_off(1));
    let (deep, stop) = agenda.begin().unwrap();
    agenda.replace(2, wishes("d2d4").split_off(1));
    agenda.make_room();
    assert!(!stop.load(Ordering::Relaxed));
    agenda.replace(2, wishes("d2d4 d7d5"));
    agenda.make_room();
    assert!(stop.load(Ordering::Relaxed));
    agenda.end(&deep);
    assert!(work_off(&mut agenda).contains(&(1, Effort::Deep)));
}

#[test]
fn a_search_that_nobody_wants_any_more_is_stopped() {
    let mut agenda = Agenda::default();
    agenda.replace(1, wishes("e2e4"));
    let (_, stop) = agenda.begin().unwrap();
    agenda.replace(1, wishes("e2e4"));
    assert!(!stop.load(Ordering::Relaxed));
    agenda.replace(1, wishes("d2d4"));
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
    let (mut agenda, glance) = (Agenda::default(), wishes("e2e4").remove(0));
    let [point, deep] = [Effort::Graph, Effort::Deep].map(|effort| Wish {
        effort,
        ..glance.clone()
    });
    agenda.learn(&glance, &found(1, -400), true);
    agenda.replace(1, vec![point.clone()]);
    assert!(agenda.has_waiting() && agenda.knowledge.for_graph(&point.key()).is_none());
    agenda.learn(&point, &found(10, 30), true);
    agenda.learn(&deep, &found(25, 45), true);
    let (knowledge, key) = (&agenda.knowledge, point.key());
    let depths = [knowledge.for_graph(&key), knowledge.best(&key)].map(|a| a.unwrap().depth);
    assert_eq!(depths, [10, 25]);
}
