import { francAll } from 'franc'

/** IFEval's languages, each with the detector's code and a sentence for the simulator to say. */
export const LANGUAGES: Record<string, [code: string, sample: string]> = {
  ar: ['arb', 'ذهب الأطفال إلى المدرسة في الصباح مع أصدقائهم'],
  bg: ['bul', 'Децата отиват на училище всяка сутрин със своите приятели'],
  bn: ['ben', 'শিশুরা প্রতিদিন সকালে বন্ধুদের সাথে বিদ্যালয়ে যায়'],
  de: ['deu', 'Die Kinder gehen jeden Morgen mit ihren Freunden in die Schule'],
  en: ['eng', 'The children walk to the school with their friends in the morning'],
  es: ['spa', 'Los niños van a la escuela con sus amigos todas las mañanas'],
  fa: ['pes', 'کودکان هر روز صبح با دوستان خود به مدرسه می‌روند'],
  fi: ['fin', 'Lapset kävelevät kouluun ystäviensä kanssa joka aamu'],
  fr: ['fra', 'Les enfants vont à pied à leur école avec leurs amis tous les matins'],
  gu: ['guj', 'બાળકો દરરોજ સવારે મિત્રો સાથે શાળાએ જાય છે'],
  he: ['heb', 'הילדים הולכים לבית הספר עם החברים שלהם בכל בוקר'],
  hi: ['hin', 'बच्चे हर सुबह अपने दोस्तों के साथ विद्यालय जाते हैं'],
  it: ['ita', 'I bambini vanno a scuola con i loro amici ogni mattina'],
  ja: ['jpn', 'こどもたちは毎朝ともだちといっしょに学校へいきます'],
  kn: ['kan', 'ಮಕ್ಕಳು ಪ್ರತಿದಿನ ಬೆಳಿಗ್ಗೆ ಸ್ನೇಹಿತರೊಂದಿಗೆ ಶಾಲೆಗೆ ಹೋಗುತ್ತಾರೆ'],
  ko: ['kor', '아이들은 매일 아침 친구들과 함께 학교에 갑니다'],
  ml: ['mal', 'കുട്ടികൾ എല്ലാ ദിവസവും രാവിലെ സ്കൂളിൽ പോകുന്നു'],
  mr: ['mar', 'मुले दररोज सकाळी आपल्या मित्रांसोबत शाळेत जातात आणि खेळतात'],
  ne: ['npi', 'बालबालिकाहरू हरेक बिहान आफ्ना साथीहरूसँग विद्यालय जाने गर्छन्'],
  pa: ['pan', 'ਬੱਚੇ ਹਰ ਸਵੇਰ ਆਪਣੇ ਦੋਸਤਾਂ ਨਾਲ ਸਕੂਲ ਜਾਂਦੇ ਹਨ'],
  pl: ['pol', 'Dzieci każdego ranka idą do szkoły ze swoimi przyjaciółmi'],
  pt: ['por', 'As crianças vão para a escola com os seus amigos todas as manhãs'],
  ru: ['rus', 'Каждое утро дети идут в школу вместе со своими друзьями'],
  sw: ['swh', 'Watoto huenda shuleni na marafiki zao kila siku asubuhi'],
  ta: ['tam', 'குழந்தைகள் தினமும் காலையில் நண்பர்களுடன் பள்ளிக்குச் செல்கிறார்கள்'],
  te: ['tel', 'పిల్లలు ప్రతి ఉదయం స్నేహితులతో కలిసి బడికి వెళ్తారు'],
  th: ['tha', 'เด็กๆ เดินไปโรงเรียนกับเพื่อนทุกเช้า'],
  uk: [
    'ukr',
    'Щоранку діти йдуть до школи разом зі своїми друзями і мають право на відпочинок після навчання',
  ],
  ur: ['urd', 'بچے ہر صبح اپنے دوستوں کے ساتھ اسکول جاتے ہیں'],
  vi: ['vie', 'Trẻ em đi đến trường cùng với các bạn của mình vào mỗi buổi sáng'],
}

const only = [...Object.values(LANGUAGES).map(([code]) => code), 'cmn', 'nld', 'tur', 'ind']

/** Trigrams tell short texts apart poorly, and a near tie must not cost the model its point. */
const nearTie = (text: string): number => (text.length < 200 ? 0.85 : 0.95)

/** A text whose language cannot be told passes, as it does in the published grader. */
export function isWrittenIn(text: string, language: string): boolean {
  const wanted = [LANGUAGES[language]?.[0], 'und']
  return francAll(text, { only }).some(
    ([code, fit]) => wanted.includes(code) && fit >= nearTie(text),
  )
}
