console.log('fact: brief ran');
