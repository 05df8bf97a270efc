import { BookOpen, ListOrdered, Workflow } from 'lucide-react';

const STEPS = `id: new-steps
name: New steps
inputs:
  text: { type: string, default: Hello }
steps:
  - id: write
    type: mcp
    server: file_tools
    tool: write_file
    arguments: { path: note.txt, content: $input.text }
    output: written
    next: done
  - id: done
    type: end
    result: $written
`;

const GUIDE = `name: New guide
description: What an assistant can do with this guide.
best_practices:
  - title: Look first
    do: See what is there before you change anything.
    dont: Guess a file's name.
jobs:
  survey:
    name: Survey the workspace
    steps:
      - name: List the files
        tool: file_tools-list_files
      - name: Show them
        action: present
`;

export const FORMATS = {
  graph: {
    label: 'Graph',
    icon: Workflow,
    summary: 'Drag tools onto a canvas and connect them. What can run at once, does.',
    starter: `${JSON.stringify({ name: 'New graph', nodes: [], edges: [] }, null, 2)}\n`,
  },
  steps: {
    label: 'Steps',
    icon: ListOrdered,
    summary: 'YAML with branches, loops, approvals and agents, beside its diagram.',
    starter: STEPS,
  },
  guide: {
    label: 'Guide',
    icon: BookOpen,
    summary: 'Instructions for an assistant, with jobs that can also be run.',
    starter: GUIDE,
  },
};
