import { useState } from 'react';

export default function App() {
  const [ideas, setIdeas] = useState([]);
  const [text, setText] = useState('');

  function add(event) {
    event.preventDefault();
    if (text.trim()) setIdeas([...ideas, text.trim()]);
    setText('');
  }

  return (
    <main>
      <p className="eyebrow">React</p>
      <h1>Start with an idea.</h1>
      <p>React on Vite. An edit shows at once, and keeps what you typed.</p>
      <section className="card">
        <form onSubmit={add}>
          <input
            aria-label="Idea"
            placeholder="What could this become?"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
          <button>Add</button>
        </form>
        <ul aria-label="Ideas">
          {ideas.map((idea, index) => (
            <li key={index}>{idea}</li>
          ))}
        </ul>
        <p role="status">{ideas.length === 1 ? '1 idea' : `${ideas.length} ideas`}</p>
      </section>
    </main>
  );
}
