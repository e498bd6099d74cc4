name: Brief
description: Says only that it ran.
runs: {using: node20, pre: brief.js, main: brief.js, post: brief.js}
