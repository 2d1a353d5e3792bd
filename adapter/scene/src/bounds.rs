use glam::DVec3;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    /// The least box around the points, or none without a finite point.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        let points = points.into_iter().filter(|point| point.is_finite());
        points.map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// The corner that has `max` on each axis whose flag is set.
    pub fn corner(&self, high: [bool; 3]) -> DVec3 {
        DVec3::select(high.into(), self.max, self.min)
    }

    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|index| self.corner([1, 2, 4].map(|bit| index & bit != 0)))
    }
}
