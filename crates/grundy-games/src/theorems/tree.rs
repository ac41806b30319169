//! The colon principle: a branch is worth one more than the tree at its end.

/// A tree rooted at vertex 0, in which a move cuts an edge.
#[derive(Debug, PartialEq, Eq)]
pub struct Tree {
    parents: Vec<usize>,
    /// Every vertex but the root, each before its parent.
    upwards: Vec<usize>,
    nimbers: Vec<usize>,
}

impl Tree {
    /// The tree on the vertices `0..vertices`, which must be at least one. O(vertices).
    ///
    /// # Errors
    ///
    /// The index of the first edge that closes a cycle, or `None` if the edges are too few.
    pub fn new(vertices: usize, edges: &[(usize, usize)]) -> Result<Self, Option<usize>> {
        if let Some(index) = first_cycle(vertices, edges) {
            return Err(Some(index));
        } else if edges.len() + 1 != vertices {
            return Err(None);
        }
        // Leaves are peeled off, and the xor of a leaf's neighbours is its parent.
        let (mut degrees, mut parents) = (vec![0usize; vertices], vec![0; vertices]);
        for (from, to) in edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            degrees[from] += 1;
            parents[from] ^= to;
        }
        let (mut upwards, mut nimbers) = (Vec::with_capacity(edges.len()), vec![0; vertices]);
        for mut leaf in 1..vertices {
            while leaf != 0 && degrees[leaf] == 1 {
                let parent = parents[leaf];
                (degrees[leaf], degrees[parent]) = (0, degrees[parent] - 1);
                parents[parent] ^= leaf;
                nimbers[parent] ^= nimbers[leaf] + 1;
                upwards.push(leaf);
                leaf = parent;
            }
        }
        Ok(Tree { parents, upwards, nimbers })
    }

    /// The nimber of the subtree at `vertex`.
    pub fn nimber(&self, vertex: usize) -> usize {
        self.nimbers[vertex]
    }

    pub(crate) fn size(&self) -> usize {
        self.parents.len()
    }

    pub(crate) fn parent(&self, vertex: usize) -> usize {
        self.parents[vertex]
    }

    /// Every vertex but the root, each before its parent.
    pub(crate) fn upwards(&self) -> &[usize] {
        &self.upwards
    }

    /// The vertices, ascending, whose edge to their parent can be cut to leave the nimber `target`.
    pub(crate) fn cuts_to(&self, target: usize) -> Vec<usize> {
        // What each subtree would have to become, if the cut were inside it.
        let mut wanted = vec![None; self.size()];
        wanted[0] = Some(target);
        let mut cuts = Vec::new();
        for &vertex in self.upwards.iter().rev() {
            let parent = self.parents[vertex];
            let Some(above) = wanted[parent] else { continue };
            wanted[vertex] =
                ((self.nimbers[vertex] + 1) ^ self.nimbers[parent] ^ above).checked_sub(1);
            cuts.extend(wanted[vertex].is_none().then_some(vertex));
        }
        cuts.sort_unstable();
        cuts
    }
}

fn first_cycle(vertices: usize, edges: &[(usize, usize)]) -> Option<usize> {
    let mut leaders: Vec<usize> = (0..vertices).collect();
    edges.iter().position(|&(a, b)| {
        let [a, b] = [a, b].map(|mut vertex| {
            while leaders[vertex] != vertex {
                leaders[vertex] = leaders[leaders[vertex]];
                vertex = leaders[vertex];
            }
            vertex
        });
        leaders[a] = b;
        a == b
    })
}
