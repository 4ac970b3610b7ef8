//! How a vehicle moves. Its pose is the frame of its rear axle, which rolls and never slides.
//!
//! Sines come from `libm`, so that every machine finds the same ways.

use crate::geometry::{Frame, Point, point};
use itertools::Itertools;

/// The least distance between two changes of direction. No move that a search makes is shorter, so any of them may
/// follow any other.
pub(super) const LEAST_RUN: f64 = 1.0;

/// A straight drive, an arc, or a turn on the spot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Move {
    /// Negative is astern.
    pub distance: f64,
    /// In radians, counter-clockwise.
    pub turn: f64,
    /// For a turn on the spot, how far ahead of the axle the spot is.
    pub pivot: f64,
}

impl Move {
    pub fn straight(distance: f64) -> Self {
        Self { distance, ..Self::default() }
    }

    pub fn arc(distance: f64, turn: f64) -> Self {
        Self { distance, turn, pivot: 0.0 }
    }

    pub fn is_straight(self) -> bool {
        self.turn.abs() < 1e-9
    }

    /// A share of it. A share of -1 undoes it.
    pub fn part(self, share: f64) -> Self {
        Self { distance: self.distance * share, turn: self.turn * share, ..self }
    }

    /// Where it ends, in the frame that it starts from.
    pub fn end(self) -> Frame {
        if self.turn == 0.0 {
            return Frame { origin: point(self.distance, 0.0), forward: Point::X };
        }
        let (sine, cosine) = libm::sincos(self.turn / 2.0);
        let half_turn = point(cosine, sine);
        let forward = half_turn.rotate(half_turn);
        let chord = half_turn * self.distance * sine / (self.turn / 2.0);
        Frame { origin: chord + (Point::X - forward) * self.pivot, forward }
    }

    pub fn from(self, start: Frame) -> Frame {
        start.then(self.end())
    }

    /// Two arcs, both ahead or both astern and none tighter than `radius`, that lead from one pose exactly to another.
    pub fn joining(from: Frame, to: Frame, radius: f64) -> Option<[Self; 2]> {
        let sense = from.to_local(to.origin).x.signum();
        let (first, last) = (from.forward * sense, to.forward * sense);
        let span = to.origin - from.origin;
        if span.length_squared() < LEAST_RUN * LEAST_RUN || span.dot(last) <= 0.0 {
            return None;
        }
        // The arcs meet half way between two points that lie equally far along the two tangents.
        let along = span.dot(first + last);
        let spread = 2.0 * (1.0 - first.dot(last)).max(0.0) * span.length_squared();
        let reach = span.length_squared() / (along + (along * along + spread).sqrt());
        let middle = from.origin.midpoint(to.origin) + (first - last) * reach / 2.0;
        let chords = [(first, middle - from.origin, 1.0), (last, to.origin - middle, -1.0)];
        let chords = chords.map(|(tangent, chord, side)| point(tangent.dot(chord), side * tangent.perp_dot(chord)));
        let is_gentle = |chord: &Point| chord.x > 0.0 && 2.0 * chord.y.abs() * radius <= chord.length_squared();
        chords.iter().all(is_gentle).then(|| chords.map(|chord| Self::along_chord(chord, sense)))
    }

    fn along_chord(chord: Point, sense: f64) -> Self {
        if chord.y.abs() < 1e-9 {
            return Self::straight(chord.x * sense);
        }
        let half_turn = libm::atan2(chord.y, chord.x);
        Self::arc(sense * half_turn * chord.length_squared() / chord.y, 2.0 * half_turn)
    }
}

/// The same drive, with straight moves that follow each other made into one where that leaves no run too short.
///
/// A lane lies over or under the deck, so to drive past a mouth and back into it is not to stop short. The last move
/// therefore keeps its direction, and so does the first if the drive `starts_in_lane`.
pub(super) fn merged(moves: impl IntoIterator<Item = Move>, starts_in_lane: bool) -> Vec<Move> {
    let joined =
        |a: Move, b: Move| (a.is_straight() && b.is_straight()).then(|| Move::straight(a.distance + b.distance));
    let moves = moves.into_iter().filter(|next| next.distance.abs() > 1e-9 || !next.is_straight());
    let runs =
        moves.coalesce(|a, b| joined(a, b).filter(|_| a.distance * b.distance > 0.0).ok_or((a, b))).collect_vec();
    let mut all: Vec<Move> = Vec::new();
    for (index, &next) in runs.iter().enumerate() {
        let is_fit = |last: Move, both: &Move| {
            let keeps = |own: Move| own.distance * both.distance > 0.0;
            both.distance.abs() >= LEAST_RUN
                && (index + 1 < runs.len() || keeps(next))
                && (!starts_in_lane || all.len() > 1 || keeps(last))
        };
        match all.last().and_then(|&last| joined(last, next).filter(|both| is_fit(last, both))) {
            Some(both) => {
                all.pop();
                all.push(both);
            }
            None => all.push(next),
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Pose;

    #[test]
    fn a_join_ends_exactly_at_its_goal_ahead_and_astern() {
        let from = Pose::new(3.0, 1.0, 20.0).frame();
        for goal in [Pose::new(12.0, 6.0, 10.0), Pose::new(-7.0, -1.0, 5.0), Pose::new(9.0, 7.0, 80.0)] {
            let [first, second] = Move::joining(from, goal.frame(), 3.0).unwrap();
            let end = second.from(first.from(from));
            assert!(end.origin.abs_diff_eq(goal.at, 1e-9) && end.forward.abs_diff_eq(goal.frame().forward, 1e-9));
        }
        assert_eq!(Move::joining(from, Pose::new(5.0, 4.0, 20.0).frame(), 3.0), None);
    }
}
