import { defineJob } from 'blockframe';

export default defineJob({ mapper: (batch) => batch });
