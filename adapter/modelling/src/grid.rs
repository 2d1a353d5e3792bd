//! Pictures written as rows of characters.

use bbmcp_protocol::Error;

/// `.` and the space are empty cells, as is all beyond the end of a short row.
pub(crate) struct Grid {
    pub width: usize,
    pub height: usize,
    rows: Vec<Vec<char>>,
}

impl Grid {
    pub fn parse(rows: &[String], max_side: usize, field: &str) -> Result<Self, Error> {
        let rows: Vec<Vec<char>> = rows.iter().map(|row| row.chars().take(max_side + 1).collect()).collect();
        let (width, height) = (rows.iter().map(Vec::len).max().unwrap_or(0), rows.len());
        if width == 0 || width.max(height) > max_side {
            return Err(Error::invalid(field, format!("A grid has 1 to {max_side} rows and columns.")));
        }
        Ok(Self { width, height, rows })
    }

    pub fn at(&self, x: i64, y: i64) -> Option<char> {
        let cell = *self.rows.get(usize::try_from(y).ok()?)?.get(usize::try_from(x).ok()?)?;
        (!matches!(cell, '.' | ' ')).then_some(cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = char> + '_ {
        self.rows.iter().flatten().copied().filter(|cell| !matches!(cell, '.' | ' '))
    }
}
