//! A drive across one deck.

use super::gate::{Door, Facing};
use super::motion::Move;
use crate::geometry::Frame;

/// Of the rear axle, so that it serves every vehicle that is no larger than the one that it was found for.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Track {
    pub start: Frame,
    pub moves: Vec<Move>,
    /// The door that it comes out of. `None` is a unit's place.
    pub from: Option<Door>,
    /// The door that it goes into. `None` if it gets no further than where it ends.
    pub into: Option<(Door, Facing)>,
}

impl Track {
    pub fn stuck(at: Frame) -> Self {
        Self { start: at, moves: Vec::new(), from: None, into: None }
    }

    /// Its poses, no more than `spacing` apart.
    pub fn frames(&self, spacing: f64) -> Vec<Frame> {
        self.frames_for(0.0, spacing).into_iter().map(|(frame, _)| frame).collect()
    }

    /// Poses between which a point `reach` ahead of the axle moves no more than `spacing`, each with the move that
    /// leads to it.
    pub fn frames_for(&self, reach: f64, spacing: f64) -> Vec<(Frame, Move)> {
        let mut frames = vec![(self.start, Move::default())];
        let mut at = self.start;
        for &step in &self.moves {
            let parts = ((step.distance.abs() + step.turn.abs() * reach.max(2.0)) / spacing).ceil().max(1.0);
            frames.extend((1..=parts as u32).map(|part| (step.part(f64::from(part) / parts).from(at), step)));
            at = step.from(at);
        }
        frames
    }
}
